import { describe, expect, test } from "vitest";
import { record } from "../lifecycle/support.ts";
import { call } from "../support/model.ts";
import { agentOn, WAYS } from "./support.ts";

const mask = ({ llm_response }: any) => ({
  llm_response: { text: llm_response.text.replaceAll("swordfish", "[masked]") },
});
const PIXEL = new Uint8Array([0x89, 0x50, 0x4e, 0x47]);

describe.each(WAYS)("$method on version $version", (way) => {
  test("masked text reaches the consumer by no route, however it is split", async () => {
    const kept: unknown[] = [];
    const { session, run } = await agentOn(way, [{ chunks: ["It is swor", "dfi", "sh."] }], {
      onMessage: (message) => kept.push(message),
    });
    session.on("AfterModel", mask);
    const seen = record(session, ["MessageDisplay", "AfterAgent"]);
    const { text, everything } = await run();
    expect(text).toBe("It is [masked].");
    expect(JSON.stringify([everything, kept, seen.of("MessageDisplay"), seen.of("AfterAgent")])).not.toMatch(
      /swor|dfi/,
    );
    expect(seen.of("MessageDisplay")).toMatchObject([{ displayed_text: text, is_final: true }]);
  });

  test("reasoning is masked too", async () => {
    const { ai, session, provider, run } = await agentOn(way, ["<think>Say swordfish?</think>No."]);
    session.on("AfterModel", mask);
    const model = ai.wrapLanguageModel({
      model: provider.chatModel("m"),
      middleware: ai.extractReasoningMiddleware({ tagName: "think" }),
    });
    const { text, steps, everything } = await run({ model });
    expect([steps[0].reasoningText, text]).toEqual(["Say [masked]?", "No."]);
    expect(everything).not.toMatch(/swordfish/);
  });

  test("a denied reply is not shown", async () => {
    const { session, run } = await agentOn(way, ["It is swordfish."]);
    session.on("AfterModel", () => ({ decision: "deny", reason: "secret" }));
    expect((await run()).everything).not.toMatch(/It is/);
  });

  test("a per-chunk hook sees each chunk, or the whole of a reply that is not streamed", async () => {
    const { session, run } = await agentOn(way, [{ chunks: ["a ", "swordfish", " b"] }]);
    const chunks: unknown[] = [];
    session.on("AfterModel", (event) => (chunks.push(event.llm_response.text) ? mask(event) : {}), { perChunk: true });
    const { text, everything } = await run();
    expect(text).toBe("a [masked] b");
    expect(everything).not.toMatch(/swordfish/);
    expect(chunks).toEqual(way.method === "streamText" ? ["a ", "swordfish", " b"] : ["a swordfish b"]);
  });

  test("edits to messages keep images, tool calls and results", async () => {
    const { session, server, run } = await agentOn(way, [{ text: "Looking", ...call("shell", { command: "ls" }) }]);
    session.on("BeforeModel", ({ llm_request: { messages } }) => ({
      llm_request: {
        config: { topP: 0.5 },
        messages: [
          { role: "system", content: "Extra" },
          ...messages.map(({ role, content }) => ({ role, content: content.toUpperCase() })),
        ],
      },
    }));
    await run({
      temperature: 0.3,
      messages: [
        {
          role: "user",
          content: [
            { type: "text", text: "see" },
            { type: "file", data: PIXEL, mediaType: "image/png" },
          ],
        },
      ],
    });
    expect(server.requests[1]).toMatchObject({
      temperature: 0.3,
      top_p: 0.5,
      messages: [
        { role: "system", content: "Extra" },
        { content: [{ text: "SEE" }, { type: "image_url" }] },
        { content: "LOOKING", tool_calls: [{}] },
        { role: "tool" },
      ],
    });
  });

  test("a hook answers in the model's place", async () => {
    const { session, server, run } = await agentOn(way, []);
    session.on("BeforeModel", () => ({ llm_response: { text: "From the cache." } }));
    expect((await run()).text).toBe("From the cache.");
    expect(server.requests).toEqual([]);
  });

  test("a hook picks another model, or the host hears that it could not", async () => {
    const agent = await agentOn(way, [], {
      models: (name) => (name === "small" ? agent.provider.chatModel(name) : undefined),
    });
    const wishes = ["small", "unheard-of"];
    agent.session.on("BeforeModel", () => ({ llm_request: { model: wishes.shift() } }));
    await agent.run();
    await agent.run();
    expect(agent.server.requests.map(({ model }) => model)).toEqual(["small", "scripted"]);
    expect(agent.events).toContainEqual(expect.objectContaining({ code: "unknown-model" }));
  });

  test("a model that the host's prepareStep picks by name is hooked too", async () => {
    const { session, provider, server, run } = await agentOn(way, ["swordfish"]);
    session.on("AfterModel", mask);
    Object.assign(globalThis, { AI_SDK_DEFAULT_PROVIDER: provider });
    expect((await run({ model: "first", prepareStep: () => ({ model: "other" }) })).text).toBe("[masked]");
    expect(server.requests[0].model).toBe("other");
  });

  test("tool selection narrows the offer, and a call outside it is refused", async () => {
    const { session, server, shell, ran, run } = await agentOn(way, [call("shell", { command: "ls" })]);
    session.on("BeforeToolSelection", () => ({ toolConfig: { mode: "ANY", allowedFunctionNames: ["Read"] } }));
    await run({ tools: { shell, read_file: shell } });
    expect(server.requests).toMatchObject([
      { tool_choice: "required", tools: [{ function: { name: "read_file" } }] },
      { tool_choice: "auto" },
    ]);
    expect([ran, server.results()]).toEqual([[], [expect.stringMatching(/not offered/)]]);
  });
});

describe.each(WAYS.filter(({ method }) => method === "streamText"))("a stream on version $version", (way) => {
  test("flows while the model is still writing, unless a hook must see it whole", async () => {
    const { session, hooked, provider } = await agentOn(way, [{ chunks: ["early"], stall: true }]);
    session.on("AfterAgent", () => {});
    session.on("AfterModel", () => {}, { perChunk: true });
    const controller = new AbortController();
    const { textStream } = hooked.streamText({
      model: provider.chatModel("m"),
      prompt: "Go",
      abortSignal: controller.signal,
    });
    expect((await textStream.getReader().read()).value).toBe("early");
    controller.abort();
  });

  test("that breaks off shows nothing of what was held, and fires StopFailure", async () => {
    const { session, run } = await agentOn(way, [{ text: "It is swordf", drop: true }]);
    session.on("AfterModel", mask);
    const seen = record(session, ["StopFailure", "AfterAgent"]);
    const shown: unknown[] = [];
    await expect(run({ onChunk: (chunk: unknown) => void shown.push(chunk) })).rejects.toThrow();
    expect(JSON.stringify([shown, seen.of("StopFailure")])).not.toMatch(/It is/);
    expect(seen.names()).toEqual(["StopFailure"]);
  });

  test("that ends without a finish is an error, not an empty reply", async () => {
    const { ai, session, provider, run } = await agentOn(way, []);
    session.on("AfterModel", mask);
    const wrapStream = async () => ({ stream: ReadableStream.from([{ type: "text-start", id: "0" }]) });
    const model = ai.wrapLanguageModel({ model: provider.chatModel("m"), middleware: { wrapStream } });
    await expect(run({ model })).rejects.toThrow(/broke off/);
  });

  test("ends cleanly where a per-chunk hook denies", async () => {
    const { session, run } = await agentOn(way, [{ chunks: ["fine ", "bad", " rest"] }]);
    session.on(
      "AfterModel",
      ({ llm_response }) => (llm_response.text === "bad" ? { decision: "deny", reason: "no" } : {}),
      { perChunk: true },
    );
    const { text, parts, hookrail } = await run();
    expect([text, hookrail.reason]).toEqual(["fine ", "no"]);
    expect(parts.filter(({ type }) => type === "text-end")).toHaveLength(1);
  });
});
