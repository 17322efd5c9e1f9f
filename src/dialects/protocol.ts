import type { EventName, Power } from "../core/events.ts";
import type { HttpSpec, Owner } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { ToolNames } from "../core/tool-names.ts";
import type { Vocabulary } from "../core/tool-table.ts";

export type Grant =
  | Power
  /** A block changes nothing, and its reason goes to the model. */
  | "feedback"
  /** A block ends the run. */
  | "halt"
  /** The event cannot end the run, so a request to stop blocks the action. */
  | "stop-denies"
  /** Plain text on stdout is context. */
  | "text-context"
  /** Context sends the agent back to work. */
  | "context-retries";

/** An event on its way to a hook. */
export interface Firing {
  event: EventName;
  /** In the host's names, with the common fields filled in. */
  fields: JsonObject & { session_id: string; transcript_path: string; cwd: string };
  projectDir: string;
  tools: ToolNames;
  /** The host's id for the tool call, else one made up for this firing. */
  toolUseId(): string;
}

export interface EventRule {
  event: EventName;
  grants: readonly Grant[];
  /** False when the vendor would not fire its event for these fields. */
  fires?(fields: JsonObject): boolean;
  /** True when the vendor fires it, but lets no hook decide. */
  advisory?(fields: JsonObject): boolean;
  /** The vendor does not wait for these hooks. */
  detached?: boolean;
}

export interface Matcher {
  test(fields: JsonObject, tools: ToolNames): boolean;
  /** Why it does not mean what it seems to. */
  problem?: string;
}

/** How a hook's output is read. A deny is read in every dialect's form, whatever these say. */
export interface AnswerStyle {
  /** `none`: output is only a log, and any non-zero exit is a block where one is possible. */
  json: "whole" | "first-line" | "none";
  /** Where plain text goes when it is not context. */
  plainText: "message" | "log";
  rewriteKeys: readonly ("tool_input" | "updatedInput")[];
  /** The top-level `decision` values that grant approval, where the event allows it. */
  approvals: readonly string[];
  /** Whether they do on PermissionRequest too, where vendors read only `hookSpecificOutput.decision`. */
  approvesRequestsAtTop?: boolean;
  suppressHidesMessage: boolean;
  /** Whether the model gets what a background hook says. */
  deliversBackground: boolean;
  /** Whether a `reason` with no decision is a block. */
  reasonBlocks?: boolean;
  /** Whether context from an `asyncRewake` hook wakes the agent, as a block does. */
  contextWakes?: boolean;
  /** Whether a turn that a hook prolonged cannot be woken again. */
  wakesOnce?: boolean;
}

/** How a handler is written. */
export interface Syntax {
  types: readonly string[];
  defaultType?: string;
  timeoutKey: string;
  envKey: string;
  /** Whether `timeout` may be `"10s"`. */
  timeoutUnits?: boolean;
  /** Milliseconds in one unit of a numeric timeout. */
  timeoutUnitMs(value: number, type: string): number;
  defaultTimeoutMs(type: string, event: EventName | undefined): number;
  failsClosedOn: readonly EventName[];
  quotedPlaceholders: boolean;
  followsCwd: boolean;
  interpolation: HttpSpec["interpolation"];
  appendsInput: boolean;
  honoursOnce(type: string, owner: Owner | undefined): boolean;
  /** Whether the vendor runs this type of handler on the event. Absent: on all. */
  runsOn?(type: string, event: EventName): boolean;
}

/** What a hook was written against: its events, matchers, input and output. */
export interface Protocol {
  key: string;
  /** Protocols of one family give a hook the same input, so their hooks can be duplicates. */
  family: string;
  /** Absent: the hook sees the host's own names. */
  vocabulary?: Vocabulary;
  /** Other names under which a matcher finds a tool. */
  toolAliases?: ReadonlyMap<string, readonly string[]>;
  /** By the vendor's name. */
  events: Readonly<Record<string, EventRule>>;
  /** The vendor's events that we do not have. */
  otherEvents: readonly string[];
  syntax: Syntax;
  answers: AnswerStyle;
  conditions: "permission-rule" | "dotcraft";
  /** Its hooks run one by one, and a deny skips the rest. */
  serial?: boolean;
  /** Whether a failed run uses up a `once` hook too. */
  onceCountsFailures?: boolean;
  /** `text` is trimmed, and neither empty nor `*`. */
  matcher(text: string, event: EventName): Matcher;
  payload(firing: Firing, vendorEvent: string, origin: { scope: string; extension?: string }): JsonObject;
  /** The variables that name the project root. */
  projectVariables: readonly string[];
  /** Variables that depend on the session. */
  variables(fields: Firing["fields"]): Record<string, string>;
}

export function ruleOf(protocol: Protocol, vendorEvent: string): EventRule | undefined {
  return Object.hasOwn(protocol.events, vendorEvent) ? protocol.events[vendorEvent] : undefined;
}
