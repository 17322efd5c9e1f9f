import { createOpenAICompatible as provider6 } from "@ai-sdk/openai-compatible";
import * as ai6 from "ai";
import * as ai7 from "ai7";
import { createOpenAICompatible as provider7 } from "openai-compatible3";
import { z } from "zod";
import { type AdapterOptions, withHooks } from "../../src/adapters/ai-sdk/index.ts";
import { type Step, scriptedModel } from "../support/model.ts";
import { scratch } from "../support/scratch.ts";

Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

export const WAYS = [6, 7].flatMap((version) => ["generateText", "streamText"].map((method) => ({ version, method })));

/** An agent with a shell tool that only takes notes, on a scripted model. */
export async function agentOn(
  { version, method, asClass }: (typeof WAYS)[number] & { asClass?: boolean },
  script: Step[],
  options: AdapterOptions = {},
) {
  const ai: any = version === 6 ? ai6 : ai7;
  const server = await scriptedModel(...script);
  const provider = (version === 6 ? provider6 : provider7)({ name: "test", baseURL: server.url });
  const session = (await scratch().load()).openSession();
  const events: any[] = [];
  const ran: string[] = [];
  const hooked = withHooks(ai, session, { onEvent: (event) => events.push(event), ...options });
  const shell = ai.tool({
    inputSchema: z.object({ command: z.string() }),
    execute: async ({ command }: any) => ran.push(command) && { out: `ran ${command}` },
  });

  /** `everything` is all that the consumer could have seen, by any route. */
  async function run(more: any = {}) {
    const seen: unknown[] = [];
    const given = {
      model: provider.chatModel("scripted"),
      tools: { shell },
      stopWhen: ai.stepCountIs(10),
      maxRetries: 0,
      onStepFinish: (step: unknown) => void seen.push(step),
      ...(!more.messages && { prompt: "Do it" }),
      ...more,
    };
    const parts: any[] = [];
    let result: any;
    const { prompt, messages: history, abortSignal, ...settings } = given;
    const start = (functionName: string, agentMethod: string, extra: object) =>
      asClass
        ? new hooked.ToolLoopAgent({ ...extra, ...settings })[agentMethod]({ prompt, messages: history, abortSignal })
        : (hooked as any)[functionName]({ ...extra, ...given });
    if (method === "generateText") result = await start(method, "generate", { include: { responseBody: true } });
    else {
      result = await start(method, "stream", { onError() {}, includeRawChunks: true });
      for await (const part of result.fullStream) parts.push(part);
      const failure = parts.find(({ type }) => type === "error");
      if (failure) throw failure.error;
    }
    const [text, steps, finishReason, metadata] = await Promise.all([
      result.text,
      result.steps,
      result.finishReason,
      result.providerMetadata,
    ]);
    const messages = await (version === 6 ? (await result.response).messages : result.responseMessages);
    const everything = JSON.stringify([seen, parts, steps, messages]);
    return { text, steps, finishReason, hookrail: metadata?.hookrail, messages, parts, everything, result };
  }
  return { ai, server, provider, session, events, ran, hooked, shell, run };
}
