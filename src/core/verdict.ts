import type { EventFields, EventName } from "./events.ts";
import type { JsonObject } from "./json.ts";
import type { ToolConfig } from "./model.ts";
import type { FailureKind } from "./outcome.ts";

/**
 * - `continue`: nobody objected; the normal permission flow follows.
 * - `allow`: a hook granted approval.
 * - `ask`: a person must decide.
 * - `retry`: go on working, with `reason` as the next prompt.
 * - `stop`: block the pending action and end the run.
 */
export type Decision = "continue" | "allow" | "ask" | "deny" | "retry" | "stop";

export interface Warning {
  code: string;
  message: string;
}

export interface RunSummary {
  name: string;
  outcome: "ok" | FailureKind;
  ms: number;
}

export interface ToolCall {
  name: string;
  args: JsonObject;
}

export interface Verdict<E extends EventName = EventName> {
  decision: Decision;
  /** Present unless the decision is `continue` or `allow`. */
  reason?: string;
  /** The event's fields after rewrites, in the caller's own names. */
  input: EventFields<E>;
  /** For the model, in config order. */
  context: string[];
  /** For the user, in config order. */
  messages: string[];
  /** One for each matching hook that failed or was held back, and each conflict. */
  warnings: Warning[];
  runs: RunSummary[];
  toolConfig?: ToolConfig;
  tailToolCall?: ToolCall;
  clearContext?: boolean;
}

export function goesOn(decision: Decision): boolean {
  return decision === "continue" || decision === "allow";
}
