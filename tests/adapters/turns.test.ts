import { describe, expect, test } from "vitest";
import { z } from "zod";
import { withHooks } from "../../src/adapters/ai-sdk/index.ts";
import { record } from "../lifecycle/support.ts";
import { call } from "../support/model.ts";
import { agentOn, WAYS } from "./support.ts";

const ls = call("shell", { command: "ls" });
const once = ({ stop_hook_active }: any) =>
  stop_hook_active ? {} : { decision: "retry" as const, reason: "Run the tests" };

describe.each(WAYS)("$method on version $version", (way) => {
  test("without hooks, the requests and the result are the SDK's own", async () => {
    const { ai, server, provider, shell, run } = await agentOn(way, [ls, "Fine.", ls, "Fine."]);
    const settings = { system: "Be kind", temperature: 0.5, prompt: "Do it", stopWhen: ai.stepCountIs(10) };
    const { text } = await run(settings);
    expect(
      await (await ai[way.method]({ model: provider.chatModel("scripted"), tools: { shell }, ...settings })).text,
    ).toBe(text);
    const bodies = server.requests.map((body) => JSON.parse(JSON.stringify(body).replace(/call_\d/g, "call")));
    expect(bodies.slice(0, 2)).toEqual(bodies.slice(2));
  });

  test("events fire in order, and context reaches every request", async () => {
    const { session, server, run } = await agentOn(way, [ls, "Fine."]);
    session.on("SessionStart", () => ({ context: "RULES" }));
    session.on("BeforeAgent", () => ({ context: "TODAY" }));
    const seen = record(session);
    await run();
    const model = ["BeforeModel", "BeforeToolSelection", "AfterModel"];
    expect(seen.names()).toEqual([
      "SessionStart",
      "BeforeAgent",
      ...model,
      "BeforeTool",
      "AfterTool",
      "PostToolBatch",
      ...model,
      "MessageDisplay",
      "AfterAgent",
    ]);
    for (const index of [0, 1]) expect(server.told(index)).toMatch(/RULES.*Do it.*TODAY/s);
    await run();
    expect(seen.of("SessionStart")).toHaveLength(1);
    expect(server.told()).toMatch(/RULES/);
  });

  test.each([{}, { stopWhen: undefined }, { toolChoice: "none" }, { activeTools: ["shell"] }])(
    "a retry is the model's next prompt, with %o",
    async (settings) => {
      const { session, server, run } = await agentOn(way, ["First.", "Second."]);
      session.on("AfterAgent", once);
      const { text, messages } = await run(settings);
      expect(text).toBe("Second.");
      const conversation = [
        { role: "user", content: "Do it" },
        { role: "assistant", content: "First." },
        { role: "user", content: "Run the tests" },
      ];
      expect(server.requests[1].messages).toMatchObject(conversation);
      await run({ messages: [conversation[0], ...messages, { role: "user", content: "More" }] });
      expect(server.requests[2].messages.slice(0, 3)).toMatchObject(conversation);
      expect(JSON.stringify(server.requests)).not.toMatch(/hook_feedback/);
    },
  );

  test("a structured answer is the one after the retry", async () => {
    const { ai, session, run } = await agentOn(way, ['{"n":1}', '{"n":2}']);
    session.on("AfterAgent", once);
    const { result } = await run({ output: ai.Output.object({ schema: z.object({ n: z.number() }) }) });
    expect(await result.output).toEqual({ n: 2 });
  });

  test("a turn that the host's stopWhen ends still meets the gate, and a retry gets its steps anew", async () => {
    const { ai, session, server, run } = await agentOn(way, Array(9).fill(ls));
    session.on("AfterAgent", once);
    await run({ stopWhen: ai.stepCountIs(2) });
    expect(server.requests).toHaveLength(4);
    expect(server.told(2)).toMatch(/Run the tests/);
  });

  test("a host that runs the loop itself has one turn", async () => {
    const { session, server, run } = await agentOn(way, [ls, "Fine."]);
    session.on("BeforeAgent", () => ({ context: "TODAY" }));
    const seen = record(session, ["BeforeAgent", "AfterAgent"]);
    const { messages } = await run({ stopWhen: undefined });
    await run({ stopWhen: undefined, messages: [{ role: "user", content: "Do it" }, ...messages] });
    expect(seen.names()).toEqual(["BeforeAgent", "AfterAgent"]);
    expect(server.told()).toMatch(/TODAY/);
  });

  test("clearContext with a retry starts from the reason alone, and the host is told", async () => {
    const { session, server, run } = await agentOn(way, ["First.", "Second."]);
    session.on("AfterAgent", (event) => ({ ...once(event), clearContext: !event.stop_hook_active }));
    expect((await run({ system: "Be kind" })).hookrail).toEqual({ clearContext: true });
    expect(server.told()).toBe("Be kind\nRun the tests");
  });

  test.each([
    ["SessionStart", "stop", 0, []],
    ["BeforeAgent", "deny", 0, []],
    ["BeforeModel", "deny", 0, []],
    ["AfterModel", "deny", 1, []],
    ["BeforeTool", "stop", 1, []],
    ["AfterTool", "stop", 1, ["ls"]],
    ["PostToolBatch", "stop", 1, ["ls"]],
    ["AfterAgent", "stop", 2, ["ls"]],
  ] as const)("%s can %s, and the result says so", async (event, decision, requests, commands) => {
    const { session, server, ran, events, run } = await agentOn(way, [ls, "Fine."]);
    session.on(event, () => ({ decision, reason: "enough" }) as any);
    expect(await run()).toMatchObject({
      finishReason: "content-filter",
      hookrail: { event, decision, reason: "enough" },
    });
    expect([server.requests.length, ran]).toEqual([requests, commands]);
    expect(events.filter(({ type }) => type === "blocked")).toHaveLength(1);
  });

  test("an API error fires StopFailure once, and BeforeModel is not asked again for the SDK's retries", async () => {
    const { session, run } = await agentOn(way, [{ status: 429 }, { status: 429 }]);
    const seen = record(session, ["BeforeModel", "StopFailure", "AfterAgent"]);
    await expect(run({ maxRetries: 1 })).rejects.toThrow(/scripted failure/);
    expect(seen.names()).toEqual(["BeforeModel", "StopFailure"]);
    expect(seen.of("StopFailure")[0].error).toBe("rate_limit");
  });

  test("a subagent's calls carry its id and type", async () => {
    const { session, hooked, provider, shell, ai } = await agentOn(way, [ls, "Found."]);
    const seen = record(session, ["BeforeAgent", "SubagentStart", "BeforeTool", "SubagentStop", "AfterAgent"]);
    const scout: any = hooked.forAgent(hooked.lifecycle.subagent("scout", { id: "s1" }));
    await (
      await scout[way.method]({
        model: provider.chatModel("m"),
        tools: { shell },
        prompt: "Look",
        stopWhen: ai.stepCountIs(5),
      })
    ).text;
    expect(seen.names()).toEqual(["SubagentStart", "BeforeTool", "SubagentStop"]);
    expect(seen.of("BeforeTool")).toMatchObject([{ agent_id: "s1", agent_type: "scout" }]);
  });
});

test("anything but the SDK as the first argument is a clear error", () => {
  expect(() => withHooks({} as any, {} as any)).toThrow(/import \* as ai from "ai"/);
});
