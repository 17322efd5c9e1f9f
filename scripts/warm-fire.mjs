// Runs `fire` once on a throwaway project, and saves the bytecode that this compiled. The event comes on stdin.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadBundle } from "../dist/lib/cli/code-cache.js";

const home = mkdtempSync(join(tmpdir(), "hookrail-build-"));
const project = join(home, "project");
mkdirSync(join(project, ".hookrail"), { recursive: true });
const hooks = {
  mode: "permissive",
  BeforeTool: [{ matcher: "shell", hooks: [{ type: "command", command: "echo {}", timeout: 5000 }] }],
};
writeFileSync(join(project, ".hookrail/settings.json"), JSON.stringify({ hooks }));
process.env = {
  PATH: process.env.PATH,
  HOME: home,
  USERPROFILE: home,
  HOOKRAIL_SYSTEM_DIR: home,
  HOOKRAIL_TRUST_ALL_HOOKS: "1",
};

const file = join(import.meta.dirname, "../dist/bin/fire.cjs");
const bundle = loadBundle(file, createRequire(file));
process.once("beforeExit", () => {
  bundle.saveCache();
  process.exitCode = 0;
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
});
bundle.exports.fireIfPlain(["BeforeTool", "--json", "--project", project]);
