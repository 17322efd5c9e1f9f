import type { EVENTS, EventFields, EventName } from "./events.ts";
import type { JsonObject } from "./json.ts";
import type { LlmRequest, LlmResponse, ToolConfig } from "./model.ts";
import type { Failure } from "./outcome.ts";
import type { Decision, ToolCall } from "./verdict.ts";

/** One hook's outcome as its protocol reads it, cut down to that protocol's powers. */
export interface Answer {
  decision: Decision;
  reason?: string;
  context?: string;
  message?: string;
  /** The event's rewritten fields, each one whole and in the caller's own names. */
  rewrites?: JsonObject;
  toolConfig?: Partial<ToolConfig>;
  tailToolCall?: ToolCall;
  clearContext?: boolean;
  suppressOutput?: boolean;
  failure?: Failure;
  /** What the hook said that has no effect here. Each completes the sentence `Hook "x" ...`. */
  ignored?: string[];
  /** The one of those that is worth a warning: a block, an ask or a rewrite. */
  overruled?: string;
  /** Whether it blocked, even if to no effect, without asking to stop. An `asyncRewake` hook wakes the agent with the reason. */
  objection?: string;
  /** Whether it asked to stop, even if to no effect. An `asyncRewake` hook then wakes nobody. */
  wantsStop?: boolean;
}

type PowersOf<E extends EventName> = (typeof EVENTS)[E]["powers"][number];
type RewritesOf<E extends EventName> = (typeof EVENTS)[E] extends { rewrites: readonly (infer R)[] } ? R : never;

interface Effects {
  /** Text for the model. */
  context: string;
  toolConfig: Partial<ToolConfig>;
  tailToolCall: ToolCall;
  clearContext: boolean;
  /** Merged into the call's arguments. */
  tool_input: JsonObject;
  /** Merged into the request, and `config` key by key. */
  llm_request: Partial<LlmRequest>;
  llm_response: Partial<LlmResponse>;
  tool_response: unknown;
}

/** What a function or module hook may return on an event. */
export type HookAnswer<E extends EventName = EventName> = {
  [K in EventName]: {
    decision?: "continue" | Extract<PowersOf<K>, Decision>;
    reason?: string;
    /** Text for the user. */
    message?: string;
  } & Partial<Pick<Effects, Extract<PowersOf<K> | RewritesOf<K>, keyof Effects>>>;
}[E];

/** What a function or module hook receives. */
export type HookEvent<E extends EventName = EventName> = {
  [K in EventName]: Readonly<
    EventFields<K> & { hook_event_name: K; session_id: string; transcript_path: string; cwd: string }
  >;
}[E];

export interface HookContext {
  /** Aborts when the hook's deadline passes or the caller gives up. */
  readonly signal: AbortSignal;
}

// biome-ignore lint/suspicious/noConfusingVoidType: an observer has no return statement
type Returned<E extends EventName> = HookAnswer<E> | void;

export type HookFunction<E extends EventName = EventName> = (
  event: HookEvent<E>,
  context: HookContext,
) => Returned<E> | Promise<Returned<E>>;
