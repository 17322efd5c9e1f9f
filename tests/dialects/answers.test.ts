import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Outcome } from "../../src/core/outcome.ts";
import { ToolNames } from "../../src/core/tool-names.ts";
import { readAnswer } from "../../src/dialects/answers/read.ts";
import { PROTOCOLS } from "../../src/dialects/index.ts";
import { specific } from "../support/hooks.ts";

const CALL = { tool_name: "run_shell_command", tool_input: { command: "ls" } };
const json = (value: unknown) => JSON.stringify(value);
const exited = (stdout: string, code = 0, stderr = ""): Outcome => ({ kind: "exited", code, stdout, stderr });

function read(key: string, vendorEvent: string, outcome: Outcome, given: object = CALL) {
  const protocol = PROTOCOLS.get(key) as any;
  const { event, grants } = protocol.events[vendorEvent];
  const fields = { session_id: "s", transcript_path: "", cwd: "/work", ...given };
  const firing = { event, fields, projectDir: "/work", tools: new ToolNames(), toolUseId: () => "1" };
  return readAnswer(
    outcome,
    { firing, protocol, payload: protocol.payload(firing, vendorEvent, { scope: "user" }) },
    grants,
  );
}

const GUARDS = [
  ["codely", "BeforeTool"],
  ["codely-alias", "PreToolUse"],
  ["gemini", "BeforeTool"],
  ["qwen", "PreToolUse"],
  ["claude", "PreToolUse"],
  ["dotcraft-hooks", "PreToolUse"],
];
const DENIES = [
  { decision: "deny", reason: "R" },
  { decision: "Block", reason: "R" },
  { permissionDecision: "deny", permissionDecisionReason: "R" },
  { decision: "allow", ...specific({ permissionDecision: "deny", permissionDecisionReason: "R" }) },
  specific({ decision: { behavior: "deny", message: "R" } }),
  { decision: "deny", reason: "R", ...specific({ tool_input: 1, updatedInput: 1 }) },
];

describe.each(GUARDS)("a deny is never lost in %s", (key, event) => {
  test.each(DENIES)("%j, however it is delivered", (deny) => {
    const pretty = JSON.stringify(deny, null, 2);
    const outcomes: Outcome[] = [
      ...[0, 1, 2, 127].map((code) => exited(json(deny), code)),
      exited(`\uFEFF${pretty.replaceAll("\n", "\r\n")}\r\n`),
      exited(`Loading {\n{"level":"info"}\n${pretty}\nDone`),
      exited(`${json(deny)}\n{"decision":"allow"}`),
      exited(`${'{"open":\n'.repeat(100)}${json(deny)}`),
      exited(json(json(deny))),
      exited(`\u001b[1;39m${json(deny).replace(":", "\u001b[0m:\u001b[0;32m")}\u001b[0m\n`),
      exited("", 0, json(deny)),
      { kind: "failed", failure: { kind: "timeout", message: "timed out" }, stdout: json(deny) },
      { kind: "failed", failure: { kind: "error", message: "was cut short" }, stdout: `Notice\n${json(deny)}\nmo` },
      ...[json(deny), `Warning: deprecated\n${pretty}`, `${json(deny)}\n<!-- 3 ms -->`].flatMap((body): Outcome[] =>
        [true, false].map((json) => ({ kind: "replied", body, json })),
      ),
      { kind: "returned", value: deny },
    ];
    for (const outcome of outcomes)
      expect(read(key, event, outcome), json(outcome)).toMatchObject({ decision: "deny", reason: "R" });
  });

  test("any output leaves exit 2 a block, and none makes the reader throw", () => {
    const pieces = fc.constantFrom(
      "{",
      "}",
      '"',
      "\\",
      "\n",
      "[",
      ":",
      "decision",
      '{"decision":"allow"}',
      '{"hookSpecificOutput":',
    );
    const word = fc.constantFrom(
      "decision",
      "hookSpecificOutput",
      "tool_input",
      "updatedInput",
      "toolConfig",
      "reason",
      "continue",
      "__proto__",
      "toString",
    );
    const objects = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), fc.dictionary(word, tie("value"))),
    })).value;
    const output = fc.oneof(
      fc.array(pieces).map((parts) => parts.join("")),
      objects.map(json),
      fc.string({ unit: "binary" }),
    );
    fc.assert(
      fc.property(output, output, (stdout, stderr) => {
        read(key, event, exited(stdout, 0, stderr));
        expect(["deny", "stop"]).toContain(read(key, event, exited(stdout, 2, stderr)).decision);
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});

test("an allow or a rewrite in noise has no effect, and is reported", () => {
  const answer = read(
    "claude",
    "PreToolUse",
    exited(`hello\n${json(specific({ permissionDecision: "allow", updatedInput: {} }))}`),
  );
  expect(answer).toMatchObject({ decision: "continue", overruled: expect.stringMatching(/among other text/) });
  expect(answer.rewrites).toBeUndefined();
});

test.each([
  '{"decision": ',
  json({ decision: "reject" }),
  json(specific({ tool_input: "ls" })),
  `{"a":${"[".repeat(300)}${"]".repeat(300)}}`,
])("output that cannot be trusted is a failure: %.30s", (stdout) =>
  expect(read("codely", "BeforeTool", exited(stdout)).failure?.kind).toBe("bad-output"),
);

test("megabytes of unclosed braces do not hide a deny", () => {
  expect(read("codely", "BeforeTool", exited(`${'{"a":{\n'.repeat(500_000)}{"decision":"deny"}`)).decision).toBe(
    "deny",
  );
});

test.each([
  ["codely", "BeforeTool", "continue"],
  ["codely-alias", "PreToolUse", "continue"],
  ["qwen", "PreToolUse", "allow"],
  ["claude", "PreToolUse", "allow"],
])("an approval in %s %s is %s", (key, event, decision) => {
  expect(read(key, event, exited(json(specific({ permissionDecision: "allow" })))).decision).toBe(decision);
});

test("a rewrite in another dialect's form is reported, not applied", () => {
  const answer = read("gemini", "BeforeTool", exited(json(specific({ updatedInput: { command: "pwd" } }))));
  expect([answer.rewrites, answer.overruled]).toEqual([undefined, expect.stringMatching(/rewrote/)]);
});

test("under a Claude alias, Codely's word replaces a result and Claude's adds to it", () => {
  const after = (decision: string) =>
    read("codely-alias", "PostToolUse", exited(json({ decision, reason: "R" })), { ...CALL, tool_response: "a" });
  expect([after("deny"), after("block")]).toMatchObject([{ decision: "deny" }, { decision: "continue", context: "R" }]);
});

test("masking one copy of a reply's text masks both", () => {
  const llm_response = { text: "secret", candidates: [{ content: { role: "model", parts: ["secret"] } }] };
  for (const change of [
    { text: "***" },
    { ...llm_response, text: "***" },
    { candidates: [{ content: { role: "model", parts: ["***"] } }] },
  ]) {
    const { rewrites } = read("gemini", "AfterModel", exited(json(specific({ llm_response: change }))), {
      llm_request: {},
      llm_response,
    });
    expect(json(rewrites)).toMatch(/\*\*\*.*\*\*\*/);
    expect(json(rewrites)).not.toContain("secret");
  }
});

test("a masked result comes back in the host's shape, with no copy of the old text", () => {
  const masked = (key: string, event: string, said: object, tool_response: unknown) =>
    read(key, event, exited(json(specific(said))), { ...CALL, tool_response }).rewrites?.tool_response;
  expect(
    masked(
      "claude",
      "PostToolUse",
      { updatedToolOutput: { stdout: "***" } },
      { llmContent: "key", returnDisplay: "key" },
    ),
  ).toEqual({ llmContent: "***", returnDisplay: "***" });
  expect(
    masked("gemini", "AfterTool", { tool_response: { llmContent: "***" } }, { stdout: "key", stderr: "key" }),
  ).toEqual({ stdout: "***", stderr: "" });
  expect(masked("gemini", "AfterTool", { tool_response: { llmContent: "***" } }, "key")).toBe("***");
});

test("an HTTP reply in plain text is a message for Qwen, and an error for Claude", () => {
  const reply: Outcome = { kind: "replied", body: "Please sign in", json: false };
  expect(read("qwen", "UserPromptSubmit", reply, { prompt: "Go" })).toEqual({
    decision: "continue",
    message: "Please sign in",
  });
  expect(read("claude", "PreToolUse", reply).failure?.kind).toBe("bad-output");
});

test("a deny after lines that end in CR is found, however many there are", () => {
  expect(read("codely", "BeforeTool", exited(`${'{"a":\r'.repeat(200_000)}{"decision":"deny"}`)).decision).toBe("deny");
});

test("masking a failed call's result masks its error too", () => {
  const tool_response = { stdout: "key", error: "failed: key" };
  const { rewrites } = read("gemini", "AfterTool", exited(json(specific({ tool_response: { llmContent: "***" } }))), {
    ...CALL,
    tool_response,
  });
  expect(rewrites).toEqual({ tool_response: { stdout: "***", error: "***" } });
});

test.each(["{{ template }} hello", 'Answer like this:\n{"decision":"block"}'])(
  "context may look like JSON: %s",
  (text) => {
    expect(read("claude", "SessionStart", exited(text), { source: "startup" }).context).toBe(text);
  },
);

test("an effect outside hookSpecificOutput is reported", () => {
  expect(read("codely", "BeforeTool", exited(json({ tool_input: { command: "pwd" } }))).overruled).toMatch(
    /"tool_input" outside/,
  );
  expect(read("codely", "BeforeTool", exited(json({ session_id: "s", ...CALL }))).overruled).toBeUndefined();
});

test.each(["qwen", "claude"])("in %s, an approval counts only in the form of its own event", (key) => {
  const decisions = (said: object) =>
    ["PreToolUse", "PermissionRequest"].map((event) => read(key, event, exited(json(said))).decision);
  expect(decisions({ decision: "approve" })).toEqual(["allow", "continue"]);
  expect(decisions(specific({ permissionDecision: "allow" }))).toEqual(["allow", "continue"]);
  expect(decisions(specific({ decision: { behavior: "allow" } }))).toEqual(["continue", "allow"]);
});

test("a function approves a permission request in the one form that it has", () => {
  expect(read("function", "PermissionRequest", { kind: "returned", value: { decision: "allow" } }).decision).toBe(
    "allow",
  );
});

test.each(['checking... {"decision": "deny"}', '[{"decision":"block"}]', '{"a":1}\n{"decision":"deny"}\n{"a":2}'])(
  "a deny that cannot be recovered is reported: %s",
  (stdout) => {
    const overruled = expect.stringMatching(/deny inside other text/);
    expect(read("gemini", "BeforeTool", exited(stdout))).toMatchObject({ decision: "continue", overruled });
  },
);

test("null in an answer stands for a field that is left out", () => {
  const llm_request = { model: "m", messages: [], config: { topP: 1 } };
  const answer = (event: string, said: object) =>
    read("codely", event, exited(json(specific(said))), { ...CALL, llm_request, tool_response: "a" });
  expect([
    answer("BeforeToolSelection", { toolConfig: { mode: null, allowedFunctionNames: ["glob"] } }).toolConfig,
    answer("BeforeToolSelection", { toolConfig: { mode: "NONE", allowedFunctionNames: null } }).toolConfig,
    answer("BeforeModel", { llm_request: { model: null, messages: null, config: { topP: 0 } } }).rewrites,
    answer("AfterTool", { tailToolCallRequest: { name: "tidy", args: null } }).tailToolCall,
  ]).toEqual([
    { allowedFunctionNames: ["glob"] },
    { mode: "NONE" },
    { llm_request: { ...llm_request, config: { topP: 0 } } },
    { name: "tidy", args: {} },
  ]);
});

test("a Claude Stop hook's context is not lost beside its block", () => {
  const said = { decision: "block", reason: "R", ...specific({ additionalContext: "C" }) };
  expect(read("claude", "Stop", exited(json(said)), {})).toMatchObject({ decision: "retry", reason: "R\nC" });
});

test("a request to stop is not an objection that wakes the agent", () => {
  const objection = (said: object) => read("dotcraft-hooks", "Stop", exited(json(said)), {}).objection;
  expect([{ reason: "R" }, { continue: false }, { continue: false, reason: "R" }].map(objection)).toEqual([
    "R",
    undefined,
    undefined,
  ]);
});
