// Run by scripts/check-package.mjs against the installed package.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { loadHooks } from "hookrail";

for (const entry of ["ai-sdk", "hook", "manage", "recipes"]) await import(`hookrail/${entry}`);

const hooks = await loadHooks({ dialects: "all" });
const session = hooks.openSession();
let warm = false;
hooks.onRun(({ hook, outcome }) => {
  warm ||= hook.handler.type === "command" && outcome.warm === true;
});
for (let attempt = 0; attempt < 40 && !warm; attempt++) {
  await sleep(300);
  const verdict = await session.fire("BeforeTool", { tool_name: "shell", tool_input: { command: "npm publish" } });
  assert.deepEqual([verdict.decision, verdict.warnings], ["deny", []]);
}
assert.ok(warm, "no standby served the guard");
await hooks.close();
