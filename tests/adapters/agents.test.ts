// The SDK's agent class, structured output and chat histories.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { record } from "../lifecycle/support.ts";
import { call } from "../support/model.ts";
import { agentOn, WAYS } from "./support.ts";

const mask = ({ llm_response }: any) => ({
  llm_response: { text: llm_response.text.replaceAll("swordfish", "[masked]") },
});
const schema = z.object({ word: z.string() });
const ls = call("shell", { command: "ls" });

describe.each(WAYS.map((way) => ({ ...way, asClass: true })))(
  "ToolLoopAgent, as $method on version $version",
  (way) => {
    test("gets the hooks of a turn, and keeps its own callback", async () => {
      const { session, run, ran, server } = await agentOn(way, [
        call("shell", { command: "rm x" }),
        ls,
        "One",
        "swordfish",
      ]);
      session.on("BeforeTool", ({ tool_input }) =>
        tool_input.command === "ls" ? {} : { decision: "deny", reason: "No." },
      );
      session.on("AfterModel", mask);
      session.on("AfterAgent", ({ stop_hook_active }) =>
        stop_hook_active ? {} : { decision: "retry", reason: "Again" },
      );
      let steps = 0;
      const { text, everything } = await run({ stopWhen: undefined, onStepFinish: () => void steps++ });
      expect([text, ran, steps]).toEqual(["[masked]", ["ls"], 4]);
      expect(server.told()).toMatch(/denied: No\..*Again$/s);
      expect(everything).not.toMatch(/swordfish/);
    });

    test("guards the tools that its prepareCall brings", async () => {
      const { session, run, ran, shell, server } = await agentOn(way, [ls]);
      session.on("BeforeTool", () => ({ decision: "deny", reason: "No." }));
      await run({ tools: {}, prepareCall: (given: object) => ({ ...given, tools: { shell } }) });
      expect([ran, server.results()]).toEqual([[], [expect.stringContaining("denied")]]);
    });

    test("announces an approval request once, and reports a failure", async () => {
      const { session, run, shell } = await agentOn(way, [ls, { status: 500 }]);
      const seen = record(session, ["Notification", "StopFailure"]);
      await run({ tools: { shell: { ...shell, needsApproval: true } } });
      await expect(run()).rejects.toThrow();
      expect(seen.names()).toEqual(["Notification", "StopFailure"]);
    });
  },
);

describe.each(WAYS)("$method on version $version", (way) => {
  test("structured output is masked, and is that of the last retry", async () => {
    const { ai, session, run } = await agentOn(way, ['{"word":"first"}', '{"word":"swordfish"}']);
    session.on("AfterModel", mask);
    session.on("AfterAgent", ({ stop_hook_active }) =>
      stop_hook_active ? {} : { decision: "retry", reason: "Again" },
    );
    const { result } = await run({ output: ai.Output.object({ schema }) });
    expect(await result.output).toEqual({ word: "[masked]" });
  });

  test("a denied reply gives no structured output", async () => {
    const { ai, session, run } = await agentOn(way, ['{"word":"swordfish"}']);
    session.on("AfterModel", () => ({ decision: "deny", reason: "No." }));
    const { result } = await run({ output: ai.Output.object({ schema }) });
    await expect(async () => result.output).rejects.toThrow(/No (output|object) generated/);
  });

  test("a denied prompt that a chat keeps is not sent with the next one", async () => {
    const { session, run, server } = await agentOn(way, []);
    const off = session.on("BeforeAgent", ({ prompt }) => (/swordfish/.test(prompt) ? { decision: "deny" } : {}));
    const messages = [{ role: "user", content: "It is swordfish" }];
    await run({ messages });
    await run({ messages: [...messages, { role: "user", content: "Hello?" }] });
    expect(server.told()).toBe("Hello?");
    off();
    await run({ messages });
    expect(server.told()).toBe("It is swordfish");
    // Denied later, the same words stay where they were once accepted.
    session.on("BeforeAgent", ({ prompt }) => (prompt === "Hello?" ? {} : { decision: "deny" }));
    const again = [...messages, { role: "assistant", content: "Noted" }, ...messages.map((each) => ({ ...each }))];
    await run({ messages: again });
    await run({ messages: [...again, { role: "user", content: "Hello?" }] });
    expect(server.told()).toBe("It is swordfish\nNoted\nHello?");
  });

  test("a copy of masked text in a part's metadata is dropped, and a signature is kept", async () => {
    const { ai, session, provider, run } = await agentOn(way, [{ text: "It is swordfish.", ...ls }]);
    session.on("AfterModel", mask);
    const source = (id: string, note: string) => ({
      ...{ type: "source", sourceType: "url", id, url: "urn:test" },
      providerMetadata: { test: { note } },
    });
    const sources = [source("1", "is swordfish"), source("2", "c2lnbmF0dXJl")];
    const noted = (part: any) =>
      part.type === "tool-call" ? { ...part, providerMetadata: { test: { said: ["It is swordfish."] } } } : part;
    const middleware = {
      async wrapGenerate({ doGenerate }: any) {
        const result = await doGenerate();
        return { ...result, content: [...sources, ...result.content.map(noted)] };
      },
      async wrapStream({ doStream }: any) {
        const parts = [...sources];
        for await (const part of (await doStream()).stream) parts.push(noted(part));
        return { stream: ReadableStream.from(parts) };
      },
    };
    const model = ai.wrapLanguageModel({ model: provider.chatModel("m"), middleware });
    const { everything } = await run({ model, stopWhen: ai.stepCountIs(1) });
    expect(everything).not.toMatch(/swordfish/);
    expect(everything).toMatch(/c2lnbmF0dXJl/);
  });

  test("a subagent that fails is seen to stop", async () => {
    const { session, hooked, provider } = await agentOn(way, [{ status: 500 }]);
    const seen = record(session, ["SubagentStop"]);
    const sub: any = hooked.forAgent(hooked.lifecycle.subagent("reviewer"));
    const given = { model: provider.chatModel("m"), prompt: "Review", maxRetries: 0, onError() {} };
    await expect(async () => (await sub[way.method](given)).text).rejects.toThrow();
    expect(seen.names()).toEqual(["SubagentStop"]);
  });

  test.runIf(way.version === 7)("the SDK's tool search is guarded", async () => {
    const search = (query: string) => call("search", { query });
    const { ai, session, run, shell, server } = await agentOn(way, [search("private"), search("shell")]);
    session.on("BeforeTool", ({ tool_input }) => (tool_input.query === "shell" ? {} : { decision: "deny" }));
    const seen = record(session, ["PostToolBatch"]);
    await run({ tools: { search: ai.toolSearch(), shell: { ...shell, deferLoading: true } } });
    expect(server.results()).toEqual([expect.stringContaining("denied"), expect.stringContaining("shell")]);
    expect(seen.of("PostToolBatch").at(-1).tool_calls).toMatchObject([{ status: "success" }]);
  });
});

test.each([6, 7])(
  "version %i's UI stream and callbacks get no masked text, from the model or a tool",
  async (version) => {
    const script = [{ chunks: ["swor", "dfish"], ...ls }, { chunks: ["It is swor", "dfish."] }];
    const { ai, session, hooked, provider, shell } = await agentOn({ version, method: "streamText" }, script);
    session.on("AfterModel", mask);
    session.on("AfterTool", () => ({ tool_response: "[masked]" }));
    const seen: unknown[] = [];
    const names = ["onChunk", "onStepFinish", "onFinish", "onToolExecutionEnd", "experimental_onToolCallFinish"];
    async function* execute() {
      yield "swordfish so far";
      yield "swordfish";
    }
    const agent = new hooked.ToolLoopAgent({
      model: provider.chatModel("m"),
      tools: { shell: { ...shell, execute } },
      ...Object.fromEntries(names.map((name) => [name, (event: unknown) => void seen.push(event)])),
    });
    const uiMessages = [{ id: "1", role: "user", parts: [{ type: "text", text: "Do it" }] }];
    const body = await (await ai.createAgentUIStreamResponse({ agent, uiMessages })).text();
    expect(agent).toBeInstanceOf(ai.ToolLoopAgent);
    for (const text of [body, JSON.stringify(seen)]) {
      expect(text).toContain("It is [masked].");
      expect(text).not.toMatch(/swor|dfish/);
    }
  },
);

test("the text that a provider selects for structured output is masked, or withheld", async () => {
  const reply = 'A draft. {"word":"swordfish"}';
  const { ai, session, provider, run } = await agentOn({ version: 7, method: "generateText" }, [reply, reply]);
  const wrapGenerate = async ({ doGenerate }: any) => ({
    ...(await doGenerate()),
    structuredOutputText: reply.slice(9),
  });
  const model = ai.wrapLanguageModel({ model: provider.chatModel("m"), middleware: { wrapGenerate } });
  const output = async () => (await run({ model, output: ai.Output.object({ schema }) })).result.output;
  session.on("AfterModel", mask);
  expect(await output()).toEqual({ word: "[masked]" });
  session.on("AfterModel", () => ({ decision: "deny" }));
  await expect(output()).rejects.toThrow(/No output/);
});

test.each(["generateObject", "streamObject"])("%s says what to use instead", async (name) => {
  const { hooked } = await agentOn({ version: 6, method: "generateText" }, []);
  expect((hooked as any)[name]).toThrow(/cannot run with hooks.*Output\.object/);
});
