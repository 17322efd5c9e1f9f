// What prompt and agent hooks share: finding the model, the deadline, and failures that give no key away.
import type { LanguageModel } from "ai";
import { UsageError } from "../../core/errors.ts";
import type { ModelSpec } from "../../core/hook.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";
import { withDeadline } from "../deadline.ts";
import type { Handler, HandlerCall, HandlerOptions } from "../handler.ts";
import { describeModelError, resolveModel } from "./model.ts";
import { questionOf } from "./question.ts";

/** OpenAI's reasoning models refuse a temperature, and the token limit as other models take it. */
const REASONING_MODEL: RegExp = /(^|\/)(o\d|gpt-[5-9])/i;

/** Settings for the AI SDK's `generateText`. */
export interface Question {
  model: LanguageModel;
  prompt: string;
  abortSignal: AbortSignal;
  maxRetries: number;
  temperature?: number;
  maxOutputTokens?: number;
}

export type Ask = (question: Question, call: HandlerCall<ModelSpec>) => Promise<Outcome>;

export function createModelHandler(options: HandlerOptions, ask: Ask): Handler<ModelSpec> {
  const running = new Set<AbortController>();

  async function judge(call: HandlerCall<ModelSpec>, abortSignal: AbortSignal): Promise<Outcome> {
    const { handler } = call.hook;
    try {
      const model = await resolveModel({ model: options.model, name: handler.model, env: call.hostEnv });
      const reasons = REASONING_MODEL.test(typeof model === "string" ? model : model.modelId);
      // The answer is short, but many models think aloud first.
      const sampling = reasons ? {} : { temperature: 0, maxOutputTokens: 4096 };
      const prompt = questionOf(handler, call.payload);
      return await ask({ model, prompt, abortSignal, maxRetries: 1, ...sampling }, call);
    } catch (error) {
      if (error instanceof UsageError) return failed("not-started", `could not start. ${error.message}`);
      return failed("error", `got an error from the model: ${excerpt(describeModelError(error, call.hostEnv))}`);
    }
  }

  return {
    async run(call) {
      const closing = new AbortController();
      const abort = (): void => closing.abort();
      if (call.signal?.aborted) abort();
      call.signal?.addEventListener("abort", abort);
      running.add(closing);
      const outcome = await withDeadline(call.hook.timeoutMs, closing.signal, (signal) => judge(call, signal));
      running.delete(closing);
      call.signal?.removeEventListener("abort", abort);
      return outcome;
    },
    async close() {
      for (const closing of running) closing.abort();
    },
  };
}
