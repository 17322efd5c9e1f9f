// A host is an agent CLI that calls us as one of its own hooks.
import type { EventName, Rewritable } from "../../core/events.ts";
import type { DialectName } from "../../core/hook.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ToolConfig } from "../../core/model.ts";
import type { Decision, ToolCall } from "../../core/verdict.ts";

/** `dotcraft` is the `hooks.json` format, and `dotcraft-events` is `Hooks.Events`. */
export const HOST_NAMES = ["claude", "gemini", "qwen", "codely", "dotcraft", "dotcraft-events"] as const;
export type HostName = (typeof HOST_NAMES)[number];

export interface Firing {
  event: EventName;
  fields: JsonObject;
}

/** Something that hooks can ask a host to do. */
export type Effect =
  Exclude<Decision, "continue" | "allow"> | Rewritable | "context" | "toolConfig" | "tailToolCall" | "clearContext";

/** One of a host's own events. */
export interface HostEvent {
  /** Our events that it can give rise to. */
  readonly fires: readonly [EventName, ...EventName[]];
  /** What the host really does when told to, whatever its documents say. */
  readonly obeys: readonly Effect[];
  /** Default: the first event of `fires`, with the fields as they are. */
  readonly read?: (fields: JsonObject) => Firing[];
  /** Understood when it is sent, but never asked for, because another event says the same. */
  readonly redundant?: true;
  /** How it differs from the event that hooks expect. */
  readonly caveat?: string;
}

/** One payload, understood. */
export interface HostCall {
  host: HostName;
  /** The host's name for the event. */
  hostEvent: string;
  /** The payload's fields, before they are shaped for any one event. */
  fields: JsonObject;
  /** To be fired in this order. Empty for a call that stands for no event of ours. */
  firings: Firing[];
}

/** What the hooks ask of the host. */
export interface Ruling {
  decision: Exclude<Decision, "allow">;
  reason: string;
  context: string[];
  messages: string[];
  /** Only the fields that were changed, each one whole. */
  rewrites: Partial<Record<Rewritable, unknown>>;
  toolConfig?: ToolConfig;
  tailToolCall?: ToolCall;
  clearContext?: boolean;
}

export interface HostReply {
  stdout: string;
  stderr: string;
  code: 0 | 2;
}

export interface Host {
  readonly title: string;
  readonly dialect: DialectName;
  readonly events: Readonly<Record<string, HostEvent>>;
  /** Whether an `allow` from another of the host's hooks can take the place of our `ask`. */
  readonly allowCancelsAsk?: true;
  /** The event's name as the payload gives it, and the other fields under our names. */
  open(payload: JsonObject): { hostEvent: unknown; fields: JsonObject };
  /** The ruling holds only effects that the event obeys. */
  reply(ruling: Ruling, call: HostCall): HostReply;
}
