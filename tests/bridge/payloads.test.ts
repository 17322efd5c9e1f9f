import { describe, expect, test } from "vitest";
import { checkEvent } from "../../src/core/check-event.ts";
import { type HostName, readPayload, recogniseHost } from "../../src/dialects/hosts/index.ts";
import { HOST_NAMES, PRE_TOOL, payloadOf, shellFields } from "./support.ts";

function read(host: HostName, event: string, fields: object): any[] {
  const { firings } = readPayload(host, payloadOf(host, event, fields));
  for (const firing of firings) checkEvent(firing.event, firing.fields);
  return firings;
}
const eventsOf = (...args: Parameters<typeof read>) => read(...args).map(({ event }) => event);

test.each(HOST_NAMES)("a shell call from %s keeps its names, and its session", (host) => {
  const tool_name = host.startsWith("dotcraft") ? "Exec" : shellFields(host, "").tool_name;
  expect(read(host, PRE_TOOL[host], { ...shellFields(host, "ls"), novel: 1 })).toMatchObject([
    {
      event: "BeforeTool",
      fields: { tool_name, tool_input: { command: "ls" }, session_id: "s1", cwd: "/work", novel: 1 },
    },
  ]);
});

describe("a failed call reaches both kinds of hook", () => {
  test.each(["claude", "qwen", "dotcraft"] as const)("from %s", (host) => {
    expect(read(host, "PostToolUseFailure", { ...shellFields(host, "false"), error: "Exit code 1" })).toMatchObject([
      { event: "AfterToolFailure", fields: { error: "Exit code 1" } },
      {
        event: "AfterTool",
        fields: { tool_response: { llmContent: "Exit code 1", error: { message: "Exit code 1" } } },
      },
    ]);
  });

  test("from Gemini CLI, by its error or by a command's exit code", () => {
    const after = (tool_response: object) =>
      eventsOf("gemini", "AfterTool", { ...shellFields("gemini", "x"), tool_response });
    const both = ["AfterToolFailure", "AfterTool"];
    expect(after({ llmContent: "gone", error: { message: "gone" } })).toEqual(both);
    expect(after({ llmContent: "Output: no\nExit Code: 7\nProcess Group PGID: 5", returnDisplay: "no" })).toEqual(both);
    const printed = "log\nExit Code: 7";
    expect(after({ llmContent: `Output: ${printed}\nProcess Group PGID: 5`, returnDisplay: printed })).toEqual([
      "AfterTool",
    ]);
  });

  test("but Codely sends both itself", () => {
    const failed = { ...shellFields("codely", "x"), error: "e", tool_response: { error: { message: "e" } } };
    expect(eventsOf("codely", "AfterToolFailure", failed)).toEqual(["AfterToolFailure"]);
    expect(eventsOf("codely", "AfterTool", failed)).toEqual(["AfterTool"]);
  });
});

test.each([
  ["claude", "PostToolUse", "Write", { type: "create" }, "create"],
  ["claude", "PostToolUse", "Edit", {}, "modify"],
  ["gemini", "AfterTool", "write_file", { returnDisplay: { isNewFile: true } }, "create"],
  ["qwen", "PostToolUse", "write_file", { llmContent: "Successfully overwrote file" }, "modify"],
  ["claude", "PostToolUse", "Read", {}, undefined],
  ["codely", "AfterTool", "write_file", {}, undefined],
  ["dotcraft", "PostToolUse", "Write", "Error: no such folder", undefined],
] as const)("FileChanged from %s's %s of %s", (host, event, tool_name, tool_response, change_type) => {
  const firings = read(host, event, { tool_name, tool_input: { file_path: "/work/a" }, tool_response });
  const changed = { event: "FileChanged", fields: { file_path: "/work/a", change_type, tool_name } };
  expect(firings.slice(1)).toMatchObject(change_type ? [changed] : []);
});

test("Qwen Code's prompt event after a tool batch starts no turn", () => {
  expect(eventsOf("qwen", "UserPromptSubmit", { prompt: "" })).toEqual([]);
  expect(eventsOf("qwen", "UserPromptSubmit", { prompt: "hello" })).toEqual(["BeforeAgent"]);
});

const wrapped = (tool_name: string, inner: object) => ({ tool_name, tool_args: inner, tool_input: inner });

test.each([
  [
    "claude",
    "Stop",
    { last_assistant_message: "bye", stop_hook_active: true },
    "AfterAgent",
    { prompt_response: "bye", stop_hook_active: true },
  ],
  ["claude", "PreCompact", { trigger: "manual", custom_instructions: null }, "PreCompress", { trigger: "manual" }],
  [
    "claude",
    "MessageDisplay",
    { message_id: "m", delta: "hi", final: true },
    "MessageDisplay",
    { displayed_text: "hi", is_final: true },
  ],
  ["claude", "FileChanged", { file_path: "/a", event: "unlink" }, "FileChanged", { change_type: "delete" }],
  [
    "qwen",
    "SubagentStop",
    { agent_id: "a", agent_type: "t", last_assistant_message: "ok" },
    "SubagentStop",
    { result: "ok" },
  ],
  [
    "codely",
    "FileChanged",
    { file_path: "a", change_type: "modify", tool_name: "replace" },
    "FileChanged",
    { file_path: "a" },
  ],
  ["dotcraft", "SessionStart", {}, "SessionStart", { source: "startup" }],
  ["dotcraft", "SessionEnd", {}, "SessionEnd", { reason: "other" }],
  ["dotcraft", "Stop", { response: "bye", last_assistant_message: "bye" }, "AfterAgent", { prompt_response: "bye" }],
  [
    "dotcraft",
    "PostToolUse",
    { ...shellFields("dotcraft", "ls"), tool_result: "a" },
    "AfterTool",
    { tool_response: "a" },
  ],
  ["dotcraft", "PreCompact", wrapped("PreCompact", { trigger: "manual" }), "PreCompress", { trigger: "manual" }],
  [
    "dotcraft",
    "SubagentStart",
    wrapped("SubagentStart", { child_thread_id: "c", agent_role: "r" }),
    "SubagentStart",
    { agent_id: "c", agent_type: "r" },
  ],
  [
    "dotcraft",
    "PermissionRequest",
    wrapped("PermissionRequest", { kind: "shell", command: "ls" }),
    "PermissionRequest",
    { tool_name: "Exec", tool_input: { command: "ls" } },
  ],
  ["dotcraft-events", "BeforeTurn", {}, "BeforeAgent", { prompt: "" }],
  ["dotcraft-events", "AfterTurn", { summary: "done" }, "AfterAgent", { prompt_response: "done" }],
  ["dotcraft-events", "AfterToolCall", shellFields("dotcraft-events", "ls"), "AfterTool", { tool_name: "Exec" }],
  ["dotcraft-events", "AfterAutomationTask", { taskId: "t" }, "AfterAutomationTask", { task_id: "t" }],
] as const)("%s's %s", (host, hostEvent, given, event, fields) => {
  expect(read(host, hostEvent, given)).toMatchObject([{ event, fields }]);
});

test("an event that we do not have fires nothing, and a payload without one is refused", () => {
  expect(eventsOf("claude", "TeammateIdle", {})).toEqual([]);
  expect(eventsOf("claude", "constructor", {})).toEqual([]);
  expect(() => readPayload("claude", {})).toThrow("names no event");
  expect(() => readPayload("claude", [])).toThrow("must be a JSON object");
});

test("the host is recognised from its payload", () => {
  const from = (host: HostName, event: string, fields = {}, env = {}) =>
    recogniseHost(payloadOf(host, event, fields), env);
  for (const host of HOST_NAMES.filter((name) => name !== "codely")) {
    expect(from(host, PRE_TOOL[host], shellFields(host, "ls"))).toBe(host);
    if (host !== "dotcraft-events") expect(from(host, "SessionStart")).toBe(host);
  }
  expect(from("codely", "BeforeTool", {}, { CODELY_PROJECT_DIR: "/work" })).toBe("codely");
  expect(from("codely", "BeforeTool", { permission_mode: "yolo" })).toBe("codely");
  expect(from("codely", "PostCompress")).toBe("codely");
  expect(recogniseHost({ tool_name: "Bash" })).toBeUndefined();
});
