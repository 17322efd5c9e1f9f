import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { configure, open } from "../support/hooks.ts";
import { command, group, ROOT, scratch } from "../support/scratch.ts";

test.each([true, false])(
  "cc-safety-net, set up for Claude Code, guards every dialect's shell (standbys: %s)",
  async (standbys) => {
    const t = scratch();
    configure(t, "claude", { PreToolUse: group("Bash", command("cc-safety-net hook --coding-cli")) }, { user: true });
    const session = await open(t, {
      standbys,
      env: { ...t.env, PATH: join(ROOT, "node_modules/.bin") + delimiter + t.env.PATH },
    });
    for (const tool_name of ["Bash", "run_shell_command", "Exec", "shell"]) {
      const fire = (line: string) => session.fire("BeforeTool", { tool_name, tool_input: { command: line } });
      expect(await fire("git reset --hard")).toMatchObject({
        decision: "deny",
        reason: expect.stringContaining("git reset --hard"),
      });
      expect(await fire("git status")).toMatchObject({ decision: "continue", warnings: [], runs: [{ outcome: "ok" }] });
    }
  },
);
