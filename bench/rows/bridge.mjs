// Gemini CLI's hook system on both sides: calling the installed bridge, and running the guard itself.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inputsWith, shellCall } from "../lib/measure.mjs";
import { BIN, guards } from "../lib/place.mjs";

async function throughBridge(place, groups) {
  place.configure(groups, ".hookrail/settings.json");
  const hookrail = (...args) => execFileSync(process.execPath, [BIN, ...args], { cwd: place.project, env: place.env });
  // Verifying starts the resident, as the first call of a session does.
  hookrail("install", "gemini", "--verify");
  place.onEnd(() => hookrail("uninstall", "gemini"));
  const { hooks } = JSON.parse(readFileSync(join(place.project, ".gemini/settings.json"), "utf8"));
  return { ...(await place.peer(hooks.BeforeTool)), name: "hookrail" };
}

function row(name, line, paced, more = {}) {
  return {
    name: `Bridge: ${name}`,
    modes: { paced },
    setUp: async (place) => ({ ours: await throughBridge(place, guards(line)), peer: await place.peer(guards(line)) }),
    ...more,
  };
}

export default [
  row("Node guard", "node guards/guard.cjs", { floor: 2 }),
  row("Node guard, 1 MB event", "node guards/guard.cjs", {}, { inputs: inputsWith({ text: "x".repeat(2 ** 20) }) }),
  row("bash guard", "guards/guard.sh", {}, { asMultiple: true }),
  {
    // With nothing to run, the host spends microseconds. So the bridge is set beside the least that any hook costs it.
    name: "Bridge: no matching hook",
    modes: { paced: {} },
    asMultiple: true,
    inputs: [{ fields: shellCall("git status"), denied: false }],
    setUp: async (place) => ({
      ours: await throughBridge(place, [{ ...guards("guards/guard.sh")[0], matcher: "write_file" }]),
      peer: { ...(await place.peer(guards(":"))), name: "an empty hook" },
    }),
  },
];
