// What happens to a model's reply, streamed or not: screening, then what ends or continues the turn.
import { asObject, tryParseJson, withoutUndefined } from "../../core/json.ts";
import { HookBlock, type ModelCall } from "../../lifecycle/index.ts";
import { feedbackCall } from "./feedback.ts";
import { guardHostCall, runsInHost } from "./host-calls.ts";
import type { StepSetup } from "./model.ts";
import { Rewrites } from "./rewrites.ts";
import { type Finish, type Generated, isOwnCall, type Part, textOf } from "./sdk.ts";

export const NO_USAGE: Finish["usage"] = { inputTokens: {}, outputTokens: {} };

const FINISH_REASONS: Readonly<Record<string, string>> = {
  stop: "STOP",
  "tool-calls": "STOP",
  length: "MAX_TOKENS",
  "content-filter": "SAFETY",
};

export function blockedFinish({ event, decision, reason }: HookBlock, usage: Finish["usage"]): Finish {
  const providerMetadata = { hookrail: { event, decision, reason } };
  return { finishReason: { unified: "content-filter", raw: "hook" }, usage, providerMetadata };
}

/** Puts `text` where the first part of this type was. A signature or a citation of the old text would be wrong now. */
function withTextOf(type: string, content: Part[], text: string): Part[] {
  const rest = content.filter((part) => part.type !== type);
  const first = content.findIndex((part) => part.type === type);
  return text === "" ? rest : rest.toSpliced(Math.max(0, first), 0, { type, text });
}

/** A part of a reply as it stands in a message. */
function recorded({ providerMetadata: providerOptions, ...part }: Part): Part[] {
  if (isOwnCall(part))
    return [withoutUndefined({ ...part, input: asObject(tryParseJson(String(part.input))) ?? {}, providerOptions })];
  return (part.type === "text" || part.type === "reasoning") && part.text
    ? [withoutUndefined({ ...part, providerOptions })]
    : [];
}

export class Reply {
  readonly step: StepSetup;
  readonly call: ModelCall;
  readonly #rewrites: Rewrites = new Rewrites();

  constructor(step: StepSetup, call: ModelCall) {
    this.step = step;
    this.call = call;
  }

  /** If not, a stream is handed on untouched. */
  get isWatched(): boolean {
    const { setup, turn, tools } = this.step;
    const events = [
      "MessageDisplay",
      "StopFailure",
      turn.role.kind === "subagent" ? "SubagentStop" : "AfterAgent",
    ] as const;
    return (
      this.call.holdsText ||
      this.call.screensChunks ||
      setup.options.onMessage !== undefined ||
      events.some((event) => turn.listens(event)) ||
      Object.values(tools).some(runsInHost)
    );
  }

  async screenChunk(chunk: string): Promise<string> {
    return this.#rewrites.note(chunk, await this.call.screenChunk(chunk));
  }

  withoutCopies(part: Part): Part {
    return this.#rewrites.withoutCopies(part);
  }

  async #screenText(text: string, { finishReason, usage }: Finish, chunksToo: boolean): Promise<string> {
    const [promptTokenCount = 0, candidatesTokenCount = 0] = [usage.inputTokens.total, usage.outputTokens.total];
    const details = {
      finishReason: FINISH_REASONS[finishReason.unified] ?? "OTHER",
      usage: { promptTokenCount, candidatesTokenCount, totalTokenCount: promptTokenCount + candidatesTokenCount },
    };
    return this.#rewrites.note(text, await this.call.screen(chunksToo ? await this.screenChunk(text) : text, details));
  }

  /** AfterModel on the reasoning, if there is any, and on the text. Throws a HookBlock. */
  async screen(content: Part[], finish: Finish, chunksToo: boolean): Promise<Part[]> {
    let result = content;
    for (const type of ["reasoning", "text"]) {
      const text = content.map((part) => (part.type === type ? part.text : "")).join("");
      if (type === "reasoning" && text === "") continue;
      const screened = await this.#screenText(text, finish, chunksToo);
      if (screened !== text) result = withTextOf(type, result, screened);
    }
    return result.map((part) => this.withoutCopies(part));
  }

  /** After the text has been shown. Resolves to the calls that the SDK is to get, and the finish. */
  async conclude(content: Part[], given: Finish): Promise<{ calls: Part[]; finish: Finish }> {
    const { setup, turn } = this.step;
    const { finishReason, usage } = given;
    const hidesText = this.#rewrites.any || (this.call.holdsText && finishReason.unified === "error");
    const finish = { finishReason, usage, providerMetadata: hidesText ? undefined : given.providerMetadata };
    await this.call.display.end();
    if (finishReason.unified === "error") return { calls: [], finish };
    const message = content.flatMap(recorded);
    if (message.length > 0) setup.options.onMessage?.({ role: "assistant", content: message });

    const calls: Part[] = [];
    for (const part of content.filter(isOwnCall)) calls.push(await guardHostCall(this.step, this.withoutCopies(part)));
    const retry = calls.length === 0 ? await turn.finish(textOf(content, "")) : undefined;
    const ending = turn.block ? blockedFinish(turn.block, usage) : finish;
    if (turn.clearContext) {
      const hookrail = { ...asObject(ending.providerMetadata?.hookrail), clearContext: true };
      ending.providerMetadata = { ...ending.providerMetadata, hookrail };
    }
    if (retry === undefined) return { calls: turn.block ? [] : calls, finish: ending };
    setup.options.onMessage?.({ role: "user", content: retry });
    const feedback = feedbackCall({ reason: retry, clearContext: turn.clearContext || undefined });
    return { calls: [feedback], finish: { ...ending, finishReason: { unified: "tool-calls", raw: "hook" } } };
  }

  async settleWhole(result: Generated): Promise<Generated> {
    const bare = {
      warnings: result.warnings,
      request: result.request,
      response: result.response && { ...result.response, body: undefined },
    };
    try {
      const content = await this.screen(result.content, result, true);
      const structuredOutputText =
        result.structuredOutputText && (await this.#screenText(result.structuredOutputText, result, true));
      this.call.display.add(textOf(content, ""));
      const { calls, finish } = await this.conclude(content, result);
      return {
        ...(this.#rewrites.any ? bare : result),
        structuredOutputText,
        ...finish,
        content: [...content.filter((part) => !isOwnCall(part)), ...calls],
      };
    } catch (error) {
      if (!(error instanceof HookBlock)) throw error;
      return { ...bare, ...blockedFinish(error, result.usage), content: [] };
    }
  }
}
