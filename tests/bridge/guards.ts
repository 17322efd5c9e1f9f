// One guard per dialect. Each understands only its own vendor's payload and refuses only in that vendor's way.
import { command, group, type Scratch } from "../support/scratch.ts";

const script = (test: string, refuse: string) =>
  `const call = JSON.parse(require("node:fs").readFileSync(0, "utf8"));\nif (${test}) { ${refuse} }\n`;
const print = (value: unknown) => `console.log(${JSON.stringify(JSON.stringify(value))});`;
const permission = (permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason },
});
const sees = (event: string, tool: string, word: string) =>
  `call.hook_event_name === "${event}" && call.tool_name === "${tool}" && call.tool_input.command.includes("${word}")`;
const run = (name: string) => command(`node guards/${name}.cjs`);

/** The guard `name` refuses a shell command that holds `stop-<name>`, with the reason `<name> says no`. */
export const GUARDS = {
  hookrail: {
    file: ".hookrail/settings.json",
    settings: { hooks: { BeforeTool: [group("shell", run("hookrail"))] } },
    script: script(
      sees("BeforeTool", "run_shell_command", "stop-hookrail"),
      'console.error("hookrail says no"); process.exit(2);',
    ),
  },
  codely: {
    file: ".codely-cli/settings.json",
    settings: { hooks: { enabled: true, BeforeTool: [group("shell", run("codely"))] } },
    script: script(
      sees("BeforeTool", "run_shell_command", "stop-codely"),
      print({ decision: "deny", reason: "codely says no" }),
    ),
  },
  gemini: {
    file: ".gemini/settings.json",
    settings: { hooks: { BeforeTool: [group("run_shell_command", run("gemini"))] } },
    script: script(
      sees("BeforeTool", "run_shell_command", "stop-gemini"),
      print({ decision: "deny", reason: "gemini says no" }),
    ),
  },
  qwen: {
    file: ".qwen/settings.json",
    settings: { hooks: { PreToolUse: [group("Shell", run("qwen"))] } },
    script: script(sees("PreToolUse", "run_shell_command", "stop-qwen"), print(permission("qwen says no"))),
  },
  claude: {
    file: ".claude/settings.json",
    settings: { hooks: { PreToolUse: [group("Bash", run("claude"))] } },
    script: script(sees("PreToolUse", "Bash", "stop-claude"), print(permission("claude says no"))),
  },
  dotcraft: {
    file: ".craft/hooks.json",
    settings: { hooks: { PreToolUse: [group("Exec", run("dotcraft"))] } },
    script: script(
      'call.toolName === "Bash" && call.toolArgs.command.includes("stop-dotcraft")',
      print({ decision: "block", reason: "dotcraft says no" }),
    ),
  },
  "dotcraft-events": {
    file: ".craft/config.json",
    settings: { Hooks: { Events: { BeforeToolCall: [{ ...run("dotcraft-events"), matcher: "Exec" }] } } },
    script: script(
      'call.toolName === "Exec" && call.arguments.command.includes("stop-dotcraft-events")',
      'console.error("dotcraft-events says no"); process.exit(1);',
    ),
  },
};

export type GuardName = keyof typeof GUARDS;

/** Writes every dialect's guard. Each also notes its runs in the file `runs`. */
export function writeGuards(box: Scratch) {
  for (const [name, guard] of Object.entries(GUARDS)) {
    box.write(guard.file, guard.settings);
    box.write(`guards/${name}.cjs`, `require("node:fs").appendFileSync("runs", "${name}\\n");\n${guard.script}`);
  }
  return Object.keys(GUARDS) as GuardName[];
}
