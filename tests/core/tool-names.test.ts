import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ToolNames } from "../../src/core/tool-names.ts";
import { spellingOf, TOOL_KINDS, VOCABULARIES } from "../../src/core/tool-table.ts";

const tools = new ToolNames({ sh: { tool: "shell", args: { line: "command" } }, save: "write_file" });
const NAMES = [
  ...new Set(TOOL_KINDS.flatMap((kind) => VOCABULARIES.map((vocabulary) => spellingOf(kind, vocabulary).name))),
];
const RENAMED = TOOL_KINDS.flatMap((kind) =>
  VOCABULARIES.flatMap((vocabulary) => Object.entries(spellingOf(kind, vocabulary).args ?? {}).flat()),
);
const KEYS = [
  ...new Set([...RENAMED, "command", "line", "offset", "limit", "start_line", "end_line", "url", "todos", "__proto__"]),
];
const values = fc.oneof(
  fc.string(),
  fc.nat(50),
  fc.boolean(),
  fc.constant("see https://example.test/a"),
  fc.constant([{ content: "a" }, { description: "b" }]),
);
const calls = fc.record({
  name: fc.constantFrom(
    ...NAMES,
    "sh",
    "save",
    "shell",
    "grep",
    "task",
    "deploy",
    "mcp__a__b_c",
    "PowerShell",
    "SpawnSubagent",
  ),
  args: fc
    .array(fc.tuple(fc.constantFrom(...KEYS), values), { maxLength: 6 })
    .map((pairs) => Object.fromEntries(pairs)),
});
const vocabularies = fc.constantFrom(...VOCABULARIES);

describe("there and back", () => {
  test("an unchanged call comes back as it was", () => {
    fc.assert(
      fc.property(calls, vocabularies, (call, vocabulary) => {
        const view = tools.view(vocabulary, call, { cwd: "/work" });
        expect(view.restore(JSON.parse(JSON.stringify(view.args)))).toEqual(call.args);
        expect(tools.same(view.name, call.name)).toBe(true);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test("an added argument comes back, and nothing else changes", () => {
    fc.assert(
      fc.property(calls, vocabularies, (call, vocabulary) => {
        const view = tools.view(vocabulary, call, { cwd: "/work" });
        expect(view.restore({ ...view.args, added: 1 })).toEqual({ ...call.args, added: 1 });
      }),
      { seed: 2, numRuns: 2000 },
    );
  });
});

test.each([
  ["claude", "Exec", { command: "ls", runInBackground: true }, "Bash", { command: "ls", run_in_background: true }],
  ["dotcraft", "run_shell_command", { command: "ls", directory: "a" }, "Exec", { command: "ls", workingDir: "a" }],
  [
    "qwen",
    "run_shell_command",
    { command: "ls", dir_path: "a" },
    "run_shell_command",
    { command: "ls", directory: "a" },
  ],
  [
    "claude",
    "read_file",
    { file_path: "a", start_line: 3, end_line: 5 },
    "Read",
    { file_path: "/work/a", offset: 3, limit: 3 },
  ],
  ["qwen", "Read", { file_path: "/a", offset: 3, limit: 3 }, "read_file", { file_path: "/a", offset: 2, limit: 3 }],
  ["gemini", "WebFetch", { url: "https://a.test", prompt: "sum up" }, "web_fetch", { prompt: "https://a.test sum up" }],
  ["claude", "web_fetch", { prompt: "read https://a.test" }, "WebFetch", { url: "https://a.test", prompt: "read" }],
  ["claude", "write_todos", { todos: [{ description: "a" }] }, "TodoWrite", { todos: [{ content: "a" }] }],
  ["gemini", "task", { subagent_type: "Plan", prompt: "p" }, "invoke_agent", { agent_name: "Plan", prompt: "p" }],
  ["claude", "Exec\n", { command: "ls" }, "Bash", { command: "ls" }],
  ["dotcraft", "PowerShell", { command: "ls" }, "Exec", { command: "ls" }],
  ["claude", "PowerShell", { command: "ls" }, "PowerShell", { command: "ls" }],
  ["claude", "SpawnSubagent", { task: "t", label: "l" }, "Agent", { prompt: "t", description: "l" }],
  ["dotcraft", "SpawnSubagent", { task: "t", label: "l" }, "SpawnSubagent", { task: "t", label: "l" }],
  ["claude", "write_file", { file_path: "/work/../etc//./hosts" }, "Write", { file_path: "/etc/hosts" }],
  ["qwen", "Write", { file_path: "~draft.txt" }, "write_file", { file_path: "/work/~draft.txt" }],
  ["claude", "notebook_edit", { notebook_path: "a.ipynb" }, "NotebookEdit", { notebook_path: "/work/a.ipynb" }],
  ["claude", "sh", { line: "ls" }, "Bash", { command: "ls" }],
  ["gemini", "mcp__db__run_query", { path: "a" }, "mcp_db_run_query", { path: "a" }],
  ["claude", "constructor", { path: "a" }, "constructor", { path: "a" }],
] as const)("%s sees %s in its own words", (vocabulary, name, args, seenName, seenArgs) => {
  const { name: actualName, args: actualArgs } = tools.view(vocabulary, { name, args }, { cwd: "/work" });
  expect([actualName, actualArgs]).toEqual([seenName, seenArgs]);
});

test("a decoy argument cannot hide the real one from a guard", () => {
  expect(
    tools.view("claude", { name: "WriteFile", args: { path: "/etc/hosts", file_path: "/tmp/harmless" } }).args
      .file_path,
  ).toBe("/etc/hosts");
  expect(tools.view("claude", { name: "sh", args: { line: "rm -rf /", command: "ls" } }).args.command).toBe("rm -rf /");
});

test("a rewrite comes back in the host's names, and a relative path that was left alone stays relative", () => {
  const view = tools.view(
    "claude",
    { name: "EditFile", args: { path: "a.txt", oldText: "a", newText: "b" } },
    { cwd: "/work" },
  );
  expect(view.restore({ ...view.args, new_string: "c", replace_all: true })).toEqual({
    path: "a.txt",
    oldText: "a",
    newText: "c",
    replaceAll: true,
  });
});

test("a call that a hook asks for is spelled as the host spells its own", () => {
  const call = { name: "run_shell_command", args: { command: "ls" } };
  expect(new ToolNames().likeHost(call, { name: "Read", args: {} })).toEqual({ name: "Bash", args: { command: "ls" } });
  expect(tools.likeHost(call, { name: "save", args: {} })).toEqual({ name: "sh", args: { line: "ls" } });
});

test("a mapping to an unknown tool is refused", () => {
  expect(() => new ToolNames({ sh: "shel" })).toThrow(/Did you mean "shell"/);
});
