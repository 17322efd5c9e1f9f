// What each vendor sends beside session_id, transcript_path, cwd and hook_event_name, given only an event's own fields.
import { expect, test } from "vitest";
import { configure, open, quiet, ran, seenBy, spy } from "../support/hooks.ts";
import { command, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const done = { ...call, tool_response: { llmContent: "a.txt", returnDisplay: "a.txt" } };
const turn = { prompt: "Go", prompt_response: "Done" };
const helper = { agent_id: "a1", agent_type: "Plan", result: "Planned" };
const asking = { notification_type: "ToolPermission", message: "May I?", details: {} };

test.each([
  [
    "gemini",
    "BeforeTool",
    "BeforeTool",
    { ...call, permission_mode: "yolo", tool_use_id: "1" },
    "timestamp tool_name tool_input",
  ],
  ["gemini", "AfterAgent", "AfterAgent", turn, "timestamp prompt prompt_response stop_hook_active"],
  ["claude", "PreToolUse", "BeforeTool", call, "permission_mode tool_name tool_input tool_use_id"],
  ["claude", "PostToolUse", "AfterTool", done, "permission_mode tool_name tool_input tool_response tool_use_id"],
  [
    "claude",
    "PostToolUseFailure",
    "AfterToolFailure",
    { ...call, error: "no" },
    "permission_mode tool_name tool_input tool_use_id error is_interrupt",
  ],
  [
    "claude",
    "PermissionRequest",
    "PermissionRequest",
    call,
    "permission_mode tool_name tool_input permission_suggestions",
  ],
  [
    "claude",
    "Stop",
    "AfterAgent",
    turn,
    "permission_mode stop_hook_active last_assistant_message background_tasks session_crons",
  ],
  [
    "claude",
    "SubagentStop",
    "SubagentStop",
    helper,
    "permission_mode agent_id agent_type agent_transcript_path stop_hook_active last_assistant_message background_tasks session_crons",
  ],
  ["claude", "PreCompact", "PreCompress", { trigger: "auto" }, "trigger custom_instructions"],
  [
    "claude",
    "MessageDisplay",
    "MessageDisplay",
    { message_id: "m", displayed_text: "Hi", is_final: true },
    "turn_id message_id index final delta",
  ],
  [
    "claude",
    "FileChanged",
    "FileChanged",
    { file_path: "a", change_type: "create", tool_name: "Write" },
    "file_path event",
  ],
  ["qwen", "PreToolUse", "BeforeTool", call, "timestamp permission_mode tool_name tool_input tool_use_id tool_call_id"],
  ["qwen", "UserPromptSubmit", "BeforeAgent", { prompt: "Go" }, "timestamp permission_mode prompt submitted_prompt"],
  [
    "qwen",
    "Stop",
    "AfterAgent",
    turn,
    "timestamp permission_mode stop_hook_active last_assistant_message background_tasks crons",
  ],
  ["qwen", "Notification", "Notification", asking, "timestamp permission_mode message notification_type title"],
  ["qwen", "SessionStart", "SessionStart", { source: "startup" }, "timestamp permission_mode source model"],
] as const)("%s's %s has exactly the vendor's fields", async (dialect, vendorEvent, event, fields, expected) => {
  const t = scratch();
  configure(t, dialect, { [vendorEvent]: spy("seen") });
  await (await open(t)).fire(event, fields as any);
  expect(Object.keys(seenBy(t, "seen")).sort()).toEqual(
    `session_id transcript_path cwd hook_event_name ${expected}`.split(" ").sort(),
  );
});

test("Claude gets each built-in tool's result in that tool's shape", async () => {
  const t = scratch();
  configure(t, "claude", { PostToolUse: spy("seen") });
  const session = await open(t);
  const resultOf = async (tool_name: string, tool_input: any, tool_response: unknown) => {
    await session.fire("AfterTool", { tool_name, tool_input, tool_response });
    return seenBy(t, "seen").tool_response;
  };
  expect(
    await resultOf(
      "shell",
      { command: "ls" },
      { llmContent: "Command: ls\nOutput: a\nExit Code: 0", returnDisplay: "a" },
    ),
  ).toMatchObject({ stdout: "a", stderr: "" });
  expect(await resultOf("shell", { command: "ls" }, { llmContent: "a\nb", returnDisplay: "a" })).toMatchObject({
    stdout: "a\nb",
  });
  expect(await resultOf("read_file", { file_path: "a" }, "x\ny")).toEqual({
    type: "text",
    file: { filePath: t.path("a"), content: "x\ny", numLines: 2, startLine: 1, totalLines: 2 },
  });
  const returnDisplay = { originalContent: "a\n", fileDiff: "--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n" };
  expect(
    await resultOf(
      "replace",
      { file_path: "a", old_string: "a", new_string: "b" },
      { llmContent: "ok", returnDisplay },
    ),
  ).toMatchObject({
    oldString: "a",
    originalFile: "a\n",
    structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-a", "+b"] }],
  });
});

test("field values arrive in each hook's own words, and its matcher is read in them", async () => {
  const t = scratch();
  configure(t, "claude", { Notification: { matcher: "permission_prompt", hooks: [spy("claude")] } });
  configure(t, "codely", { Notification: { matcher: "ToolPermission", hooks: [spy("codely")] } });
  await (await open(t)).fire("Notification", {
    notification_type: "permission_prompt",
    message: "m",
    permission_mode: "acceptEdits",
  });
  expect(seenBy(t, "claude")).toMatchObject({ notification_type: "permission_prompt", permission_mode: "acceptEdits" });
  expect(seenBy(t, "codely")).toMatchObject({ notification_type: "ToolPermission", permission_mode: "auto_edit" });
});

test("DotCraft's two formats get their own payloads", async () => {
  const t = scratch();
  t.write(".craft/config.json", { hooks: { events: { BeforeToolCall: [{ ...spy("flat"), matcher: "editfile" }] } } });
  configure(t, "dotcraft", { PreToolUse: spy("grouped"), PreCompact: spy("compact") });
  const session = await open(t);
  await session.fire("BeforeTool", {
    tool_name: "Edit",
    tool_input: { file_path: "/a", old_string: "a", new_string: "b" },
  });
  const native = { path: "/a", oldText: "a", newText: "b" };
  expect(seenBy(t, "flat")).toEqual({
    event: "BeforeToolCall",
    workspace: t.project,
    sessionId: session.id,
    toolName: "EditFile",
    arguments: native,
  });
  expect(seenBy(t, "grouped")).toMatchObject({
    toolName: "Edit",
    tool_args: native,
    toolInput: { ...native, new_string: "b" },
    source: "workspace",
  });
  await session.fire("PreCompress", { trigger: "auto" });
  expect(seenBy(t, "compact")).toMatchObject({ tool_name: "PreCompact", tool_input: { compactionTrigger: "auto" } });
});

test("a hook's env may name variables, but not ones that are withheld", async () => {
  const t = scratch();
  const env = { A: "$COLOUR/${GEMINI_PROJECT_DIR}", B: "${UNSET:-plain}", C: "$BANK_TOKEN" };
  configure(t, "gemini", { BeforeTool: command('echo "$A $B $C" >&2; exit 2', { env }) });
  const session = await open(t, { env: { ...t.env, COLOUR: "blue", BANK_TOKEN: "made-up" } });
  expect((await session.fire("BeforeTool", call)).reason).toBe(`blue/${t.project} plain $BANK_TOKEN`);
});

test("Codely tells its own end reasons apart, though Claude has one word for two of them", async () => {
  const t = scratch();
  configure(t, "codely", {
    SessionEnd: ["exit", "prompt_input_exit"].map((matcher) => ({ matcher, hooks: [quiet(matcher)] })),
  });
  expect(ran(await (await open(t)).fire("SessionEnd", { reason: "exit" }))).toEqual(["exit"]);
});

test("under a Claude alias, a regex finds Codely's tool names too, unless it excludes names", async () => {
  const t = scratch();
  const matchers = ["read_.*", "^Re.d$", "read", "^(?!Read$)"];
  configure(t, "codely", { PreToolUse: matchers.map((matcher) => ({ matcher, hooks: [quiet(matcher)] })) });
  const verdict = await (await open(t)).fire("BeforeTool", { tool_name: "read_file", tool_input: {} });
  expect(ran(verdict)).toEqual(["read_.*", "^Re.d$"]);
});

test("DotCraft's subagent hooks get the child's session, and Qwen's batch marks a failed call", async () => {
  const t = scratch();
  configure(t, "dotcraft", { SubagentStart: spy("craft") });
  configure(t, "qwen", { PostToolBatch: spy("qwen") });
  const session = await open(t);
  await session.fire("SubagentStart", { agent_id: "child", agent_type: "Plan" });
  expect(seenBy(t, "craft")).toMatchObject({ session_id: "child", tool_args: { parent_thread_id: session.id } });
  await session.fire("PostToolBatch", {
    tool_calls: [{ tool_name: "a", tool_input: {}, tool_response: { error: "no" } }],
  });
  expect(seenBy(t, "qwen").tool_calls).toMatchObject([{ status: "error" }]);
});

test("a Claude hook sees a command's output though the host displays none of it", async () => {
  const t = scratch();
  configure(t, "claude", { PostToolUse: spy("claude") });
  const tool_response = { llmContent: "Output: secret", returnDisplay: "" };
  await (await open(t)).fire("AfterTool", { tool_name: "shell", tool_input: { command: "env" }, tool_response });
  expect(seenBy(t, "claude").tool_response.stdout).toContain("secret");
});
