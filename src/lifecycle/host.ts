// What a host gives the lifecycle, and what it hears back.
import type { EventName } from "../core/events.ts";
import { inert } from "../core/text.ts";
import type { ToolCall, Warning } from "../core/verdict.ts";
import type { Notice } from "../engine/api.ts";

/** A hook ended a session, a turn or a task, or kept it from starting. */
export class HookBlock extends Error {
  override name = "HookBlock";
  readonly event: EventName;
  /** `deny` refuses one prompt, reply or task. `stop` ends the run. */
  readonly decision: "deny" | "stop";
  readonly reason: string;

  constructor(event: EventName, decision: "deny" | "stop", reason: string) {
    super(`${decision === "stop" ? "Stopped" : "Blocked"} by a hook on ${event}: ${reason}`);
    this.event = event;
    this.decision = decision;
    this.reason = reason;
  }
}

/** The host's own rule for a call. No hook overrides its deny. */
export type Permission = "allow" | "ask" | { deny: string };

export interface Question {
  /** With its final arguments. */
  call: ToolCall;
  /** Present when a hook, or the protection of hook settings, is what asks. Only a person may answer then. */
  reason?: string;
  signal?: AbortSignal;
}

export type HostEvent =
  | Notice
  | { type: "message"; event: EventName; text: string }
  | ({ type: "warning" } & Warning)
  | { type: "blocked"; block: HookBlock }
  | { type: "tool-denied"; call: ToolCall; reason: string }
  | { type: "retry"; reason: string }
  /** The host is to forget the conversation so far. */
  | { type: "clear-context" };

export interface LifecycleOptions {
  /** Puts a question to a person, one at a time. Without it, and if it throws, the call is denied. */
  ask?(question: Question): boolean | Promise<boolean>;
  /** Called with each call's final arguments. A throw denies the call. Default: allow. */
  policy?(call: ToolCall): Permission | Promise<Permission>;
  /** Default: messages, warnings and blocks go to stderr. */
  onEvent?(event: HostEvent): void;
}

/** The line for a user to read, if the event deserves one. */
export function describeEvent(event: HostEvent): string | undefined {
  switch (event.type) {
    case "message":
      return event.text;
    case "warning":
      return `Warning: ${event.message}`;
    case "blocked":
      return event.block.message;
    case "tool-denied":
      return `Denied ${event.call.name}: ${event.reason}`;
    case "retry":
      return `A hook sent the agent back to work: ${event.reason}`;
    case "clear-context":
      return "A hook cleared the conversation.";
    default:
      return undefined;
  }
}

export function printEvent(event: HostEvent): void {
  const line = describeEvent(event);
  if (line !== undefined) process.stderr.write(`${inert(line)}\n`);
}
