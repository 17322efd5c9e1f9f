import { messageOf } from "../core/errors.ts";
import type { EventFields, EventName } from "../core/events.ts";
import type { LlmRequest } from "../core/model.ts";
import type { Verdict } from "../core/verdict.ts";
import { type BatchOutcome, closeBatch } from "./batch.ts";
import { blockOf, type Channel, reasonOf } from "./channel.ts";
import { classifyFailure, type FailureReason } from "./failure.ts";
import type { HookBlock } from "./host.ts";
import { ModelCall } from "./model-call.ts";
import type { TodoList } from "./todos.ts";
import { callTool } from "./tool-call.ts";
import type { Toolbox, ToolName, ToolOutcome, ToolRequest } from "./tool-types.ts";

/** Whose turn it is. An aside is a model call of the host's own, such as a summary: no turn event fires for it. */
export type Role =
  { kind: "main" } | { kind: "aside" } | { kind: "subagent"; id: string; type: string; transcriptPath?: string };

export interface TurnSetup {
  channel: Channel;
  role: Role;
  todos: TodoList;
  prompt: string;
  signal: AbortSignal | undefined;
  /** The turn that a stop in this one also ends. */
  parent: Turn | undefined;
}

/** From one prompt to the agent's last reply. */
export class Turn {
  readonly channel: Channel;
  readonly role: Role;
  readonly todos: TodoList;
  readonly prompt: string;
  /** A host that carries a turn on in a new request sets that request's signal. */
  signal: AbortSignal | undefined;
  /** What hooks add to the prompt. */
  readonly context: string[] = [];
  /** Whether a hook has asked the host to forget the conversation. */
  clearContext: boolean = false;
  /** The latest model call. Tool calls are held to the tools that it offered. */
  modelCall: ModelCall | undefined;
  /** Whether `closeBatch` has been called since the latest model call. */
  batchClosed: boolean = false;
  /** Whether an error has ended the turn. */
  failed: boolean = false;
  readonly #parent: Turn | undefined;
  #block: HookBlock | undefined;
  #retried: boolean = false;

  constructor({ channel, role, todos, prompt, signal, parent }: TurnSetup) {
    this.channel = channel;
    this.role = role;
    this.todos = todos;
    this.prompt = prompt;
    this.signal = signal;
    this.#parent = parent;
  }

  /** Set once a hook has ended the turn. No model call or tool call starts after that. */
  get block(): HookBlock | undefined {
    return this.#block ?? this.#parent?.block;
  }

  /** Ends the turn, for a block of which the host has heard. */
  endWith(block: HookBlock): void {
    this.#block ??= block;
    if (block.decision === "stop") this.#parent?.endWith(block);
  }

  /** Ends the turn if the verdict is a deny or a stop. */
  endOn(event: EventName, verdict: Pick<Verdict, "decision" | "reason">): void {
    const block = this.block ? undefined : blockOf(event, verdict);
    if (!block) return;
    this.endWith(block);
    this.channel.emit({ type: "blocked", block });
  }

  /** Fires an event within the turn. A stop ends the turn. */
  async fire<E extends EventName>(event: E, fields: EventFields<E>): Promise<Verdict<E>> {
    const verdict = await this.channel.fire(event, fields, this.signal);
    if (verdict.decision === "stop") this.endOn(event, verdict);
    return verdict;
  }

  listens(event: EventName, options?: { perChunk?: boolean }): boolean {
    return this.channel.session.listens(event, options);
  }

  /** BeforeModel, then BeforeToolSelection. `tools` are those that the host would offer. Throws a HookBlock. */
  async beginModelCall(request: LlmRequest, tools: readonly ToolName[] = []): Promise<ModelCall> {
    this.modelCall = await ModelCall.begin(this, request, tools);
    this.batchClosed = false;
    return this.modelCall;
  }

  /** One model call without streaming or tool calls. Resolves to the text that the user may see. Throws a HookBlock. */
  async callModel(request: LlmRequest, send: (call: ModelCall) => Promise<string>): Promise<string> {
    const call = await this.beginModelCall(request);
    const text = await call.screen(await call.screenChunk(call.answer ?? (await send(call))));
    call.display.add(text);
    await call.display.end();
    return text;
  }

  /** One tool call, from BeforeTool to FileChanged. Rejects only on abort. */
  callTool(request: ToolRequest, tools: Toolbox): Promise<ToolOutcome> {
    return callTool(this, request, tools);
  }

  /** Call it when all the calls of one reply have their outcome, before the model sees any. */
  closeBatch(outcomes: readonly ToolOutcome[]): Promise<BatchOutcome> {
    this.batchClosed = true;
    return closeBatch(this, outcomes);
  }

  /** Call it with the agent's last reply. Resolves to the next prompt if a hook sends the agent back to work. */
  async finish(reply: string): Promise<string | undefined> {
    const { role, prompt } = this;
    if (this.block || this.failed || role.kind === "aside") return undefined;
    const stop_hook_active = this.#retried;
    const verdict =
      role.kind === "main"
        ? await this.fire("AfterAgent", { prompt, prompt_response: reply, stop_hook_active })
        : await this.#subagentStop(role, reply);
    if (verdict.clearContext) {
      this.clearContext = true;
      this.channel.emit({ type: "clear-context" });
    }
    if (verdict.decision !== "retry") return undefined;
    this.#retried = true;
    this.channel.emit({ type: "retry", reason: reasonOf(verdict) });
    return reasonOf(verdict);
  }

  /** Call it in place of `finish` when an error ends the turn. An abort is no failure. */
  async fail(error: unknown, reason: FailureReason = classifyFailure(error)): Promise<void> {
    if (this.failed || this.block || this.signal?.aborted) return;
    this.failed = true;
    // Hooks that saw a subagent start are to see it stop. It cannot be sent back to work.
    if (this.role.kind === "subagent") await this.#subagentStop(this.role, messageOf(error));
    if (this.role.kind !== "main") return;
    const last_assistant_message = this.modelCall?.display.text || undefined;
    await this.channel.fire("StopFailure", { error: reason, error_details: messageOf(error), last_assistant_message });
  }

  #subagentStop(
    { id, type, transcriptPath }: Role & { kind: "subagent" },
    result: string,
  ): Promise<Verdict<"SubagentStop">> {
    const agent = { agent_id: id, agent_type: type, agent_transcript_path: transcriptPath };
    return this.fire("SubagentStop", { ...agent, result, stop_hook_active: this.#retried });
  }
}
