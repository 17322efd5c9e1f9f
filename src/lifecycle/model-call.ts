import { type LlmRequest, type LlmResponse, llmResponseOf, type ToolConfig } from "../core/model.ts";
import { Display } from "./display.ts";
import type { ToolName } from "./tool-types.ts";
import type { Turn } from "./turn.ts";

export interface ReplyDetails {
  /** `STOP`, `MAX_TOKENS`, `SAFETY` or `OTHER`. */
  finishReason?: string;
  usage?: LlmResponse["usageMetadata"];
}

function textOf({ text, candidates }: LlmResponse): string {
  return text ?? candidates[0]?.content.parts.join("") ?? "";
}

function wantsCall(selections: readonly Partial<ToolConfig>[]): boolean {
  return selections.some(({ mode }) => mode === "ANY");
}

function throwIfBlocked({ block }: Turn): void {
  if (block) throw block;
}

/** One request to the model, as hooks have left it, and the screening of its reply. */
export class ModelCall {
  readonly request: LlmRequest;
  /** A hook's reply in the model's place. The host sends nothing, and treats this as the model's text. */
  readonly answer: string | undefined;
  /** The host's names of the tools to offer. */
  readonly tools: readonly string[];
  /** `ANY`: the model must call a tool. */
  readonly toolMode: ToolConfig["mode"];
  /** Tell it what the user has been shown. */
  readonly display: Display;
  readonly #turn: Turn;
  /** What BeforeModel and BeforeToolSelection hooks ask for. A tool must pass both. */
  readonly #selections: readonly Partial<ToolConfig>[];

  static async begin(turn: Turn, original: LlmRequest, tools: readonly ToolName[]): Promise<ModelCall> {
    throwIfBlocked(turn);
    const verdict = await turn.fire("BeforeModel", { llm_request: original });
    const { llm_request, llm_response } = verdict.input;
    // A deny that brings a reply only keeps the request from being sent.
    if (!llm_response) turn.endOn("BeforeModel", verdict);
    throwIfBlocked(turn);
    if (llm_response) return new ModelCall(turn, llm_request, [], [], textOf(llm_response));
    const { toolConfig } = await turn.fire("BeforeToolSelection", { llm_request });
    throwIfBlocked(turn);
    return new ModelCall(turn, llm_request, tools, [llm_request.toolConfig ?? {}, toolConfig ?? {}]);
  }

  private constructor(
    turn: Turn,
    request: LlmRequest,
    tools: readonly ToolName[],
    selections: readonly Partial<ToolConfig>[],
    answer?: string,
  ) {
    this.#turn = turn;
    this.#selections = selections;
    this.request = request;
    this.answer = answer;
    this.tools = tools.filter((tool) => this.permits(tool)).map(({ name }) => name);
    this.display = new Display(turn);
    // A model that must always call a tool could never end its turn, so only the first of a run of ANYs binds.
    const wasForced = turn.modelCall !== undefined && wantsCall(turn.modelCall.#selections);
    this.toolMode = this.tools.length === 0 ? "NONE" : wantsCall(selections) && !wasForced ? "ANY" : "AUTO";
  }

  permits(tool: ToolName): boolean {
    const names = this.#turn.channel.session.hooks.tools;
    const ours = names.nameIn("gemini", tool.name, tool.mcp);
    const isIt = (name: string): boolean => name === tool.name || names.same(name, ours);
    return this.#selections.every(
      ({ mode, allowedFunctionNames }) => mode !== "NONE" && (allowedFunctionNames?.some(isIt) ?? true),
    );
  }

  /** Whether text must be held back until `screen` has seen all of it. */
  get holdsText(): boolean {
    return this.#turn.listens("AfterModel");
  }

  get screensChunks(): boolean {
    return this.#turn.listens("AfterModel", { perChunk: true });
  }

  /** AfterModel, for the hooks that asked for each chunk. A host that does not stream passes the whole text. Throws a HookBlock. */
  async screenChunk(chunk: string): Promise<string> {
    return this.screensChunks && chunk !== "" ? this.#afterModel(llmResponseOf(chunk), { partial: true }) : chunk;
  }

  /** AfterModel, on the whole text. Resolves to what may be shown and kept. Throws a HookBlock. */
  async screen(text: string, { finishReason = "STOP", usage }: ReplyDetails = {}): Promise<string> {
    if (!this.holdsText) return text;
    const candidates = llmResponseOf(text).candidates.map((candidate) => ({ ...candidate, finishReason }));
    return this.#afterModel({ text, candidates, ...(usage && { usageMetadata: usage }) }, {});
  }

  async #afterModel(llm_response: LlmResponse, more: { partial?: boolean }): Promise<string> {
    const verdict = await this.#turn.fire("AfterModel", { llm_request: this.request, llm_response, ...more });
    this.#turn.endOn("AfterModel", verdict);
    throwIfBlocked(this.#turn);
    return textOf(verdict.input.llm_response);
  }
}
