// A scripted stand-in for a language model: OpenAI's chat completions on loopback, streaming or not.
import type { ServerResponse } from "node:http";
import { loopback } from "./loopback.ts";

export interface Call {
  name: string;
  /** A string is sent as it is, for arguments that are not JSON. */
  args: unknown;
}

export interface Reply {
  text?: string;
  /** The text, cut as a stream is to deliver it. Default: five characters at a time. */
  chunks?: string[];
  calls?: Call[];
  finishReason?: string;
  promptTokens?: number;
  /** Answer with this HTTP error instead. */
  status?: number;
  /** Never finish. A stream sends its text first. */
  stall?: boolean;
  /** Drop the connection. A stream sends its text first. */
  drop?: boolean;
}

type Scripted = string | Reply;
/** A function is given the request's body. */
export type Step = Scripted | ((body: any) => Scripted | Promise<Scripted>);

/** A step that calls one tool. */
export const call = (name: string, args: unknown): Reply => ({ calls: [{ name, args }] });
/** One step that makes all of these calls. */
export const together = (...steps: Reply[]): Reply => ({ calls: steps.flatMap(({ calls = [] }) => calls) });

function send(reply: Reply, body: any, number: number, response: ServerResponse): unknown {
  if (reply.status) {
    response.writeHead(reply.status, { "content-type": "application/json", "retry-after-ms": "1" });
    return void response.end(JSON.stringify({ error: { message: reply.text ?? "scripted failure" } }));
  }
  const content = reply.text ?? reply.chunks?.join("") ?? "";
  const calls = reply.calls?.map(({ name, args }, index) => ({
    index,
    id: `call_${number}_${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const finish_reason = reply.finishReason ?? (calls ? "tool_calls" : "stop");
  const prompt_tokens = reply.promptTokens ?? 10;
  const usage = { prompt_tokens, completion_tokens: 5, total_tokens: prompt_tokens + 5 };
  const head = { id: `reply_${number}`, created: 1, model: body.model };

  if (body.stream) {
    const chunk = (delta: object, rest = {}, end = {}) =>
      response.write(`data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, ...end }], ...rest })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    chunk({ role: "assistant" });
    for (const piece of reply.chunks ?? content.match(/.{1,5}/gsu) ?? []) chunk({ content: piece });
    for (const each of calls ?? []) chunk({ tool_calls: [each] });
    if (!reply.stall && !reply.drop) {
      chunk({}, { usage }, { finish_reason });
      response.end("data: [DONE]\n\n");
    }
  }
  if (reply.drop) response.socket?.end();
  if (body.stream || reply.stall || reply.drop) return undefined;
  const message = { role: "assistant", content: content || null, tool_calls: calls };
  return { ...head, choices: [{ index: 0, message, finish_reason }], usage };
}

const words = ({ content }: any): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

/** Each request takes the next step, and "Done." after the last. The server closes when the test ends. */
export async function scriptedModel(...steps: Step[]) {
  const requests: any[] = [];
  const server = await loopback(async ({ body }, response) => {
    const number = requests.push(body);
    const next = steps.shift() ?? "Done.";
    const step = typeof next === "function" ? await next(body) : next;
    return send(typeof step === "string" ? { text: step } : step, body, number, response);
  });
  const url = `${server.url}/v1`;
  return {
    url,
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: "made-up", OPENAI_MODEL: "scripted" },
    /** The bodies of the requests so far. */
    requests,
    /** The same with paths and headers. */
    received: server.requests,
    /** Adds steps to the script. */
    add: (...more: Step[]) => void steps.push(...more),
    /** All the text in one request; by default, the last. */
    told: (index = -1): string => requests.at(index).messages.map(words).join("\n"),
    /** The tool results in one request; by default, the last. */
    results: (index = -1): string[] =>
      requests
        .at(index)
        .messages.filter(({ role }: any) => role === "tool")
        .map(words),
  };
}

export type ScriptedModel = Awaited<ReturnType<typeof scriptedModel>>;
