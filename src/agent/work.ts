import type * as ai from "ai";
import type { Hooked } from "../adapters/ai-sdk/index.ts";
import { canonicalJson } from "../core/json.ts";
import type { ToolCall } from "../core/verdict.ts";
import type { Agent } from "../lifecycle/index.ts";
import type { Transcript } from "./transcript.ts";

const MAX_STEPS: number = 100;
const REPEATS_OF_A_LOOP: number = 5;
const CUT_SHORT_BY: Partial<Record<ai.FinishReason, string>> = {
  length: "its token limit",
  "content-filter": "a content filter",
};

/** The main agent or a subagent, ready for a prompt. */
export interface Worker {
  agent: Agent;
  /** It must record each message in `transcript`. */
  sdk: Hooked<typeof ai>;
  transcript: Transcript;
  model: ai.LanguageModel;
  system: string;
  tools: ai.ToolSet;
  onText?(text: string): void;
  onCall?(call: ToolCall): void;
}

/** Why the agent is to be taken off its task, if it is. */
function stuckOn(steps: readonly ai.StepResult<ai.ToolSet>[]): Error | undefined {
  if (steps.length >= MAX_STEPS) return new Error(`The agent did not finish in ${MAX_STEPS} steps.`);
  const recent = steps
    .slice(-REPEATS_OF_A_LOOP)
    .map(({ toolCalls }) => canonicalJson(toolCalls.map(({ toolName, input }) => [toolName, input])));
  const loops = recent.length === REPEATS_OF_A_LOOP && new Set(recent).size === 1;
  return loops
    ? new Error(`The agent is in a loop: it made the same call ${REPEATS_OF_A_LOOP} times in a row.`)
    : undefined;
}

/** One turn. Resolves to the last reply, and throws a HookBlock if a hook ended it. */
export async function work(worker: Worker, prompt: string, signal: AbortSignal | undefined): Promise<string> {
  const { agent, sdk, transcript, model, system, tools } = worker;
  let failure: unknown;
  const result = sdk.streamText({
    ...{ model, system, tools, abortSignal: signal },
    messages: [...transcript.messages, { role: "user", content: prompt }],
    async stopWhen({ steps }) {
      const stuck = stuckOn(steps);
      failure ??= stuck;
      if (stuck) await agent.latest?.fail(stuck, "loop_detected");
      return stuck !== undefined;
    },
    onError({ error }) {
      failure ??= error;
    },
  });
  let reply = "";
  let cutBy: string | undefined;
  for await (const part of result.fullStream) {
    if (part.type === "start-step") reply = "";
    if (part.type === "finish-step") cutBy = CUT_SHORT_BY[part.finishReason];
    if (part.type === "text-delta") {
      reply += part.text;
      worker.onText?.(part.text);
    }
    if (part.type === "tool-call" && Object.hasOwn(tools, part.toolName) && !part.invalid)
      worker.onCall?.({ name: part.toolName, args: part.input });
  }
  signal?.throwIfAborted();
  const ending = agent.latest?.block ?? failure;
  if (ending) throw ending;
  if (cutBy)
    agent.channel.emit({
      type: "warning",
      code: "reply-cut-short",
      message: `The model's reply was cut short by ${cutBy}.`,
    });
  return reply;
}
