import fc from "fast-check";
import { expect, test } from "vitest";
import { llmResponseOf } from "../../src/core/model.ts";
import { answerHost, HOSTS, type HostName, limitsOf, readPayload } from "../../src/dialects/hosts/index.ts";
import { HOST_NAMES, PRE_TOOL, payloadOf, shellFields } from "./support.ts";

/** The host's answer when every firing gets this verdict. `input` holds the fields that hooks changed. */
function answer(host: HostName, event: string, fields: object, { input = {}, ...verdict }: any) {
  const call = readPayload(host, payloadOf(host, event, fields));
  const base = { decision: "continue", context: [], messages: [], warnings: [], runs: [] };
  const verdicts = call.firings.map((firing) => ({ ...base, ...verdict, input: { ...firing.fields, ...input } }));
  const reply = answerHost(call, verdicts);
  return { ...reply, json: reply.stdout && host !== "dotcraft-events" ? JSON.parse(reply.stdout) : undefined };
}
const beforeShell = (host: HostName, verdict: object) => answer(host, PRE_TOOL[host], shellFields(host, "ls"), verdict);
const but = (...names: HostName[]) => HOST_NAMES.filter((host) => !names.includes(host));

test.each(HOST_NAMES)("%s hears nothing of a continue or an allow", (host) => {
  for (const decision of ["continue", "allow"])
    expect(beforeShell(host, { decision })).toMatchObject({ stdout: "", code: 0 });
});

test.each(HOST_NAMES)("%s is refused the call by a deny or a stop, whatever else the verdict holds", (host) => {
  const verdicts = fc.record({
    decision: fc.constantFrom("deny", "stop"),
    reason: fc.oneof(fc.string(), fc.constantFrom("{}", " ", '{"decision":"allow"}')),
    context: fc.array(fc.string(), { maxLength: 2 }),
    messages: fc.array(fc.string(), { maxLength: 2 }),
    input: fc.constantFrom({}, { tool_input: { command: "pwd" } }),
  });
  const refused = fc.property(verdicts, (verdict) => {
    const { code, stderr, json } = beforeShell(host, verdict);
    expect(code).toBe(2);
    expect(stderr.trim()).not.toBe("");
    if (host !== "dotcraft-events") expect(json.decision).toBe("block");
    if (host === "qwen") expect(JSON.parse(stderr).hookSpecificOutput.permissionDecision).toBe("deny");
    expect(JSON.stringify(json ?? "")).not.toContain("pwd");
  });
  fc.assert(refused, { seed: 7, numRuns: 60 });
});

test("ask is passed on where a host can be relied on to ask, and is a deny elsewhere", () => {
  const ask = { decision: "ask", reason: "sure?" };
  for (const host of ["claude", "qwen"] as const) {
    expect(beforeShell(host, ask).json).toEqual({
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: "sure?" },
    });
  }
  for (const host of but("claude", "qwen")) {
    expect(beforeShell(host, ask)).toMatchObject({ code: 2, stderr: expect.stringMatching(/cannot ask.*sure\?/) });
  }
});

test("a rewrite is sent whole, or becomes a deny that does not show the new values", () => {
  const tool_input = { command: "ls --key=hunter2" };
  const rewrite = { input: { tool_input } };
  expect(beforeShell("claude", rewrite).json).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: tool_input },
  });
  for (const host of ["gemini", "codely"] as const) {
    expect(beforeShell(host, rewrite).json.hookSpecificOutput.tool_input).toEqual(tool_input);
  }
  for (const host of but("claude", "gemini", "codely")) {
    const { code, stderr, stdout } = beforeShell(host, rewrite);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("changed tool_input (command)") });
    expect(stdout + stderr).not.toContain("hunter2");
  }
});

test("context that a host would drop is shown to the user", () => {
  expect(beforeShell("claude", { context: ["a", "b"] }).json.hookSpecificOutput.additionalContext).toBe("a\nb");
  expect(beforeShell("gemini", { context: ["a"] })).toMatchObject({
    code: 0,
    json: { systemMessage: "hookrail: Gemini CLI gives the model no context on BeforeTool: a" },
  });
});

test("a stop at the end of a turn never sends the agent back to work", () => {
  const stop = { decision: "stop", reason: "enough" };
  expect(answer("claude", "Stop", {}, stop).json).toEqual({ continue: false, stopReason: "enough" });
  for (const host of ["qwen", "dotcraft"] as const)
    expect(answer(host, "Stop", {}, stop).json).toEqual({ systemMessage: "enough" });
});

test("a retry is a block, and a warning where nothing can be said", () => {
  const retry = { decision: "retry", reason: "again" };
  expect(answer("codely", "AfterAgent", {}, retry)).toMatchObject({
    code: 0,
    json: { decision: "block", reason: "again" },
  });
  expect(answer("dotcraft-events", "AfterTurn", {}, retry)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("cannot obey"),
  });
});

test("Claude Code gets a new result in the tool's own shape, or is stopped", () => {
  const after = (tool_name: string, tool_response: object, verdict: object) =>
    answer("claude", "PostToolUse", { tool_name, tool_input: {}, tool_response }, verdict).json;
  const masked = { input: { tool_response: { llmContent: "***" } } };
  expect(after("Bash", { stdout: "key", stderr: "", interrupted: false }, masked)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PostToolUse",
      updatedToolOutput: { stdout: "***", stderr: "", interrupted: false },
    },
  });
  expect(after("Glob", { filenames: ["key"] }, masked)).toMatchObject({ continue: false });
  expect(after("Edit", { filePath: "a" }, { decision: "deny", reason: "lint" })).toEqual({
    decision: "block",
    reason: "lint",
  });
});

test("permission requests are answered in the nested form", () => {
  for (const host of ["claude", "qwen"] as const) {
    const { json } = answer(host, "PermissionRequest", shellFields(host, "ls"), { decision: "deny", reason: "no" });
    expect(json.hookSpecificOutput.decision).toMatchObject({ behavior: "deny", message: "no" });
  }
});

test("Gemini CLI's model events get the companions that their effects need", () => {
  const messages = [
    { role: "user", content: "a" },
    { role: "user", content: "b" },
  ];
  const request = { llm_request: { model: "m", messages } };
  const reply = llmResponseOf("canned");
  expect(answer("gemini", "BeforeModel", request, { input: { llm_response: reply } }).json).toMatchObject({
    decision: "block",
    hookSpecificOutput: { llm_response: reply },
  });
  const shorter = { input: { llm_request: { model: "m", messages: messages.slice(1) } } };
  expect(answer("gemini", "BeforeModel", request, shorter).json.reason).toContain("removed messages");
  const chunk = { ...request, llm_response: llmResponseOf("secret") };
  expect(
    answer("gemini", "AfterModel", chunk, { decision: "deny", reason: "no" }).json.hookSpecificOutput.llm_response.text,
  ).toBe("no");
  expect(answer("gemini", "AfterAgent", {}, { clearContext: true }).json).toMatchObject({
    continue: false,
    hookSpecificOutput: { clearContext: true },
  });
});

test("the limits say what takes an effect's place", () => {
  expect(limitsOf(HOSTS.claude, "BeforeTool")).toEqual([]);
  expect(limitsOf(HOSTS.qwen, "BeforeTool").map(({ effect, instead }) => `${effect}: ${instead}`)).toEqual([
    "stop: deny",
    "context: warning",
    "tool_input: deny",
  ]);
});

test.each([
  ["PreToolUse", "deny"],
  ["PostToolUse", "deny"],
  ["Stop", "retry"],
])("on %s, Qwen Code gets no more than it reads", (event, decision) => {
  const long = `first${"\u0001".repeat(400_000)}last`;
  const verdict = { decision, reason: long, context: [long], messages: [long] };
  const { stdout, json } = answer("qwen", event, shellFields("qwen", "ls"), verdict);
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(1024 * 1024);
  expect(json).toMatchObject({ decision: "block", reason: expect.stringMatching(/^first.*hookrail cut.*last$/s) });
});
