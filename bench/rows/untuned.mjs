// Hooks of other shapes than those that the fast paths were tuned on.
import { join } from "node:path";
import { guards } from "../lib/place.mjs";

const SAFETY_NET = join(import.meta.dirname, "../../node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
const DENY = "{ echo No deletes. >&2; exit 2; }";
const INLINE_NODE = `if (/rm -rf/.test(require("fs").readFileSync(0))) { console.error("No deletes."); process.exit(2); }`;

const row = (name, line) => ({
  name,
  modes: { paced: {}, burst: { floor: 0.95 } },
  scale: 0.5,
  setUp: (place) => place.both(guards(line)),
});

export default [
  row("cc-safety-net, a published guard", `node '${SAFETY_NET}' hook --gemini-cli`),
  row("Node guard with readline, crypto and a log", "guards/readline.mjs"),
  row("Python guard with argparse, dataclasses and a log", "guards/audit.py"),
  row("Inline Node", `node -e '${INLINE_NODE}'`),
  row("Inline shell with grep", `! grep -q 'rm -rf' || ${DENY}`),
];
