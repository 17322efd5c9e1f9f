import { expect, test } from "vitest";
import { classifyFailure } from "../../src/lifecycle/failure.ts";
import { command, group, prints, scratch } from "../support/scratch.ts";
import { open, record } from "./support.ts";

const request = { model: "m", messages: [{ role: "user" as const, content: "Hello" }] };
const never = () => Promise.reject(new Error("must not be called"));

test("a turn gets its context, and goes again with the reason of a retry", async () => {
  const { session, lifecycle } = await open();
  session.on("SessionStart", () => ({ context: "rules" }));
  session.on("BeforeAgent", () => ({ context: "today" }));
  session.on("AfterAgent", ({ stop_hook_active }) =>
    stop_hook_active ? {} : { decision: "retry", reason: "Test it" },
  );
  const inputs: string[] = [];
  const result = await lifecycle.turn("Fix it", async (input) => `reply ${inputs.push(input)}`);
  expect(result).toEqual({ text: "reply 2" });
  expect(inputs).toEqual(["Fix it\n\n<hook_context>today</hook_context>", "Test it"]);
  expect(lifecycle.context).toEqual(["rules"]);
});

test.each(["deny", "stop"] as const)("after a %s at SessionStart no turn runs", async (decision) => {
  const { session, lifecycle } = await open();
  session.on("SessionStart", () => ({ decision, reason: "wrong branch" }));
  for (const prompt of ["one", "two"]) {
    expect((await lifecycle.turn(prompt, never)).block).toMatchObject({
      event: "SessionStart",
      decision,
      reason: "wrong branch",
    });
  }
});

test("after a deny at SessionStart no subagent, aside or compaction runs either", async () => {
  const { session, lifecycle } = await open();
  session.on("SessionStart", () => ({ decision: "deny", reason: "wrong branch" }), { matcher: "startup" });
  for (const helper of [lifecycle.subagent("reviewer"), lifecycle.aside()]) {
    expect((await helper.turn("Go", never)).block).toMatchObject({ event: "SessionStart" });
  }
  await expect(lifecycle.compact({ trigger: "manual" }, never)).rejects.toMatchObject({ event: "SessionStart" });
});

test("tool selection cannot bring back what a BeforeModel hook ruled out", async () => {
  const { session, lifecycle } = await open();
  session.on("BeforeModel", () => ({ llm_request: { toolConfig: { allowedFunctionNames: ["a", "b"] } } }));
  session.on("BeforeToolSelection", () => ({ toolConfig: { mode: "AUTO", allowedFunctionNames: ["b", "c"] } }));
  const turn = await lifecycle.beginTurn("Go");
  const tools = ["a", "b", "c"].map((name) => ({ name }));
  expect((await turn.beginModelCall(request, tools)).tools).toEqual(["b"]);
});

test("an error fires StopFailure in place of AfterAgent, and is thrown again", async () => {
  const { session, lifecycle } = await open();
  const seen = record(session, ["StopFailure", "AfterAgent"]);
  const error = Object.assign(new Error("slow down"), { status: 429 });
  await expect(lifecycle.turn("Go", () => Promise.reject(error))).rejects.toBe(error);
  expect(seen.names()).toEqual(["StopFailure"]);
  expect(seen.of("StopFailure")[0]).toMatchObject({ error: "rate_limit", error_details: "slow down" });
});

test.each([
  [{ statusCode: 401 }, "authentication_failed"],
  [{ statusCode: 402 }, "billing_error"],
  [{ statusCode: 400 }, "invalid_request"],
  [{ lastError: { statusCode: 503 } }, "server_error"],
  [new Error("token limit reached"), "max_output_tokens"],
  ["strange", "unknown"],
])("%o is %s", (error, reason) => expect(classifyFailure(error)).toBe(reason));

test("a model call is edited, screened and displayed; a deny ends the turn", async () => {
  const { session, lifecycle } = await open();
  session.on("BeforeModel", () => ({ llm_request: { config: { temperature: 0 } } }));
  session.on("AfterModel", ({ llm_response }) => ({ llm_response: { text: llm_response.text?.toUpperCase() } }));
  const seen = record(session, ["MessageDisplay"]);
  const respond = (_: string, turn: any) =>
    turn.callModel(request, async (call: any) => `at ${call.request.config.temperature}`);
  expect((await lifecycle.turn("Go", respond)).text).toBe("AT 0");
  expect(seen.of("MessageDisplay")).toMatchObject([{ displayed_text: "AT 0", is_final: true }]);
  session.on("AfterModel", () => ({ decision: "deny", reason: "rude" }));
  expect(await lifecycle.turn("Go", respond)).toMatchObject({ text: "", block: { event: "AfterModel" } });
});

test("ANY forces one tool call, so that the turn can still end", async () => {
  const { session, lifecycle } = await open();
  session.on("BeforeToolSelection", () => ({
    toolConfig: { mode: "ANY", allowedFunctionNames: ["Read", "mcp__db__query"] },
  }));
  const turn = await lifecycle.beginTurn("Go");
  const tools = [
    { name: "read_file" },
    { name: "shell" },
    { name: "q", mcp: { server_name: "db", tool_name: "query" } },
  ];
  expect(await turn.beginModelCall(request, tools)).toMatchObject({ toolMode: "ANY", tools: ["read_file", "q"] });
  expect(await turn.beginModelCall(request, tools)).toMatchObject({ toolMode: "AUTO", tools: ["read_file", "q"] });
});

test("a subagent gets its context and retries, and its stop ends the parent's turn", async () => {
  const { session, lifecycle } = await open();
  session.on("SubagentStart", () => ({ context: "be brief" }));
  session.on("SubagentStop", ({ stop_hook_active }) => ({
    decision: stop_hook_active ? "stop" : "retry",
    reason: "more",
  }));
  const inputs: string[] = [];
  const { block } = await lifecycle.turn(
    "Go",
    async () => (await lifecycle.subagent("scout").turn("Look", async (input) => String(inputs.push(input)))).text,
  );
  expect(inputs).toEqual(["Look\n\n<hook_context>be brief</hook_context>", "more"]);
  expect(block).toMatchObject({ event: "SubagentStop", decision: "stop" });
});

test("a subagent that fails still stops", async () => {
  const { session, lifecycle } = await open();
  const seen = record(session);
  await expect(lifecycle.subagent("scout").turn("Look", never)).rejects.toThrow();
  expect(seen.names()).toEqual(["SessionStart", "SubagentStart", "SubagentStop"]);
});

test("compaction starts the session again, and keeps only the latest such context", async () => {
  const { session, lifecycle } = await open();
  let starts = 0;
  session.on("SessionStart", ({ source }) => ({ context: `${source} ${++starts}` }));
  session.on("PreCompress", () => ({ context: "keep the plan" }));
  await lifecycle.start();
  await lifecycle.compact({ trigger: "auto" }, async () => "short");
  expect(await lifecycle.compact({ trigger: "manual", instructions: "Be brief" }, async (wishes) => wishes)).toMatch(
    /Be brief.*keep the plan/s,
  );
  expect(lifecycle.context).toEqual(["startup 1", "compact 3"]);
  session.on("PreCompress", () => ({ decision: "deny", reason: "not now" }));
  await expect(lifecycle.compact({ trigger: "auto" }, never)).rejects.toThrow(/not now/);
});

test("a task that fails is still reported", async () => {
  const { session, lifecycle } = await open();
  const seen = record(session);
  await expect(lifecycle.task({ id: "t", title: "T" }, () => Promise.reject(new Error("disk")))).rejects.toThrow(
    "disk",
  );
  expect(seen.of("AfterAutomationTask")).toMatchObject([{ status: "failed", summary: "disk" }]);
});

test("notices and messages reach the host, and a broken file warns once a turn", async () => {
  const t = scratch();
  t.write("~/.hookrail/settings.json", {
    hooks: {
      BeforeAgent: [
        group(undefined, command(prints({ systemMessage: "hello" }), { name: "greet", statusMessage: "Greeting" })),
      ],
    },
  });
  t.write("~/.claude/settings.json", "{ broken");
  const { lifecycle, events } = await open({}, t);
  await lifecycle.start();
  events.length = 0;
  await lifecycle.turn("Go", async () => "ok");
  expect(events).toMatchObject([
    { type: "hook-start", statusMessage: "Greeting" },
    { type: "hook-end", name: "greet" },
    { type: "message", text: "hello" },
    { type: "warning" },
  ]);
});

test("the host hears of a guard that was skipped at load", async () => {
  const t = scratch();
  t.write("~/.hookrail/settings.json", { hooks: { BeforeToll: [group(undefined, command("exit 2"))] } });
  const { lifecycle, events } = await open({}, t);
  await lifecycle.start();
  expect(events).toMatchObject([{ type: "warning", message: expect.stringMatching(/settings.json:3: .*BeforeToll/) }]);
});

test("a hook that always wakes the agent is cut off", async () => {
  const t = scratch();
  t.write("~/.claude/settings.json", {
    hooks: { Stop: [group(undefined, command("echo tests fail >&2; exit 2", { asyncRewake: true }))] },
  });
  const { lifecycle, events } = await open({}, t);
  const prompts: string[] = [];
  for (let prompt: string | undefined = "Go"; prompt !== undefined; prompt = await lifecycle.nextWake()) {
    await lifecycle.turn(prompt, async (input) => String(prompts.push(input)));
  }
  expect(prompts).toHaveLength(9);
  expect(prompts[1]).toMatch(/tests fail/);
  expect(events).toContainEqual(expect.objectContaining({ code: "rewake-cap" }));
});
