// The AI SDK adapter. The model is in-process and takes no time, so nothing hides the adapter's own.
import * as ai from "ai";
import { withHooks } from "../../dist/lib/adapters/ai-sdk/index.js";
import { guards } from "../lib/place.mjs";

const CHUNKS = 2000;
const GUARD = guards("node guards/guard.cjs");
const usage = { inputTokens: {}, outputTokens: {} };
const modelWith = (methods) => ({
  specificationVersion: "v3",
  provider: "bench",
  modelId: "instant",
  supportedUrls: {},
  ...methods,
});

// A failed hook is quick, and proves nothing.
function onEvent(event) {
  if (event.type === "warning") throw new Error(event.message);
}

function streamer(name, streamText) {
  const parts = [
    { type: "text-start", id: "0" },
    ...Array.from({ length: CHUNKS }, () => ({ type: "text-delta", id: "0", delta: "word " })),
    { type: "text-end", id: "0" },
    { type: "finish", finishReason: { unified: "stop" }, usage },
  ];
  const model = modelWith({ doStream: async () => ({ stream: ReadableStream.from(parts) }) });
  return {
    name,
    async fire() {
      let count = 0;
      for await (const _ of streamText({ model, prompt: "Write" }).textStream) count++;
      if (count !== CHUNKS) throw new Error(`${name} delivered ${count} chunks`);
      return false;
    },
  };
}

function caller(name, generateText, execute) {
  const tools = { run_shell_command: ai.tool({ inputSchema: ai.jsonSchema({ type: "object" }), execute }) };
  return {
    name,
    async fire({ tool_name, tool_input }) {
      const content = [{ type: "tool-call", toolCallId: "1", toolName: tool_name, input: JSON.stringify(tool_input) }];
      const model = modelWith({
        doGenerate: async () => ({ content, finishReason: { unified: "tool-calls" }, usage, warnings: [] }),
      });
      const { toolResults } = await generateText({ model, tools, prompt: "Work" });
      return toolResults.length === 0;
    },
  };
}

export default [
  {
    name: "2,000-chunk stream through the adapter, no matching hook",
    modes: { paced: { floor: 1.05 } },
    asMultiple: true,
    scale: 2,
    inputs: [{ fields: {}, denied: false }],
    async setUp(place) {
      const { session } = await place.library(GUARD);
      return {
        ours: streamer("hookrail", withHooks(ai, session, { onEvent }).streamText),
        peer: streamer("bare AI SDK", ai.streamText),
      };
    },
  },
  {
    name: "AI SDK step with a tool call and a Node guard",
    modes: { paced: {} },
    async setUp(place) {
      const { ours, peer } = await place.both(GUARD);
      async function guardedByPeer(tool_input) {
        if (await peer.fire({ tool_name: "run_shell_command", tool_input })) throw new Error("denied");
        return "ok";
      }
      return {
        ours: caller("hookrail", withHooks(ai, ours.session, { onEvent }).generateText, () => "ok"),
        peer: caller(peer.name, ai.generateText, guardedByPeer),
      };
    },
  },
];
