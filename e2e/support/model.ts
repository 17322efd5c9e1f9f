// A scripted model on loopback that speaks the streaming API of each agent.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Call {
  name: string;
  args: object;
}

/** The events of one reply: a tool call, or else the final text. */
export type Wire = (call: Call | undefined, id: string) => object[];

export const anthropic: Wire = (call, id) => [
  {
    type: "message_start",
    message: { id, type: "message", role: "assistant", content: [], usage: { input_tokens: 1, output_tokens: 1 } },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
      : { type: "text_delta", text: "Done." },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

export const google: Wire = (call) => [
  {
    candidates: [
      { content: { role: "model", parts: [call ? { functionCall: call } : { text: "Done." }] }, finishReason: "STOP" },
    ],
  },
];

export const openai: Wire = (call, id) => {
  const toolCall = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const said = call ? { tool_calls: [{ index: 0, id, type: "function", function: toolCall }] } : { content: "Done." };
  return [
    { id, choices: [{ index: 0, delta: { role: "assistant", ...said }, finish_reason: null }] },
    { id, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
  ];
};

/** Makes one call per turn, then says "Done." for ever. `turns` holds the body of each request that offered tools. */
export async function startModel(wire: Wire, calls: Call[]) {
  const turns: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const isTurn = body !== "" && JSON.parse(body).tools?.length > 0;
    const call = isTurn ? calls[turns.push(body) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of wire(call, `call_${turns.length}`)) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(wire === openai ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, turns };
}
