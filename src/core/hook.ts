import type { HookContext } from "./answer.ts";
import type { Position } from "./diagnostic.ts";
import type { EventName } from "./events.ts";
import type { JsonObject } from "./json.ts";

/** In the order in which their hooks run. */
export const DIALECT_NAMES = ["hookrail", "codely", "gemini", "qwen", "claude", "dotcraft"] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];
export type Scope = "system" | "user" | "project" | "extension";

export interface CommandSpec {
  type: "command";
  command: string;
  /** When present, `command` is a program that gets these arguments, and no shell is involved. */
  args?: string[];
  /** `bash`, `sh`, `powershell`, `cmd`, or a program that takes `-c`. Absent: the platform's default. */
  shell?: string;
  env: Record<string, string>;
  /** Whether placeholders also work inside single quotes. */
  quotedPlaceholders: boolean;
  /** Whether it runs in the event's `cwd` when that exists and the command names no relative script. */
  followsCwd: boolean;
}

export interface HttpSpec {
  type: "http";
  url: string;
  headers: Record<string, string>;
  allowedUrls?: string[];
  /** Where the variables in `allowedEnvVars` are filled in. */
  interpolation: "url-and-headers" | "headers" | "upper-case-headers";
}

export interface ModelSpec {
  type: "prompt" | "agent";
  prompt: string;
  model?: string;
  /** Whether the input follows a prompt that has no `$ARGUMENTS`. */
  appendsInput: boolean;
}

export interface ModuleSpec {
  type: "module";
  /** Relative to the project root; for a user or system hook, to the folder of its settings file. May start with `~/`. */
  path: string;
  env: Record<string, string>;
}

export interface FunctionSpec {
  type: "function";
  run: (event: JsonObject, context: HookContext) => unknown;
}

export type HandlerSpec = CommandSpec | HttpSpec | ModelSpec | ModuleSpec | FunctionSpec;

/** An agent or skill whose frontmatter declares hooks. */
export interface Owner {
  kind: "agent" | "skill";
  name: string;
}

/** One handler as it stands in a settings file, whether or not it can run. Plain data. */
export interface Entry extends Position {
  /** The `name` field, else the command, URL, prompt or path. */
  name: string;
  named: boolean;
  dialect: DialectName;
  scope: Scope;
  /** Whether it comes from the project, and so needs trust. A project's extensions do too. */
  fromProject: boolean;
  /** The key of the protocol that it speaks. */
  protocol: string;
  /** The event's name as written. */
  vendorEvent: string;
  /** Absent if we have no such event. */
  event?: EventName;
  matcher?: string;
  /** The `if` rule. */
  condition?: string;
  /** The entry as written: `{ event, matcher, sequential, handler }`. */
  written: JsonObject;
  owner?: Owner;
  /** DotCraft's name for its place in the file, under which DotCraft switches it off. */
  slot?: string;
  /** The id of the extension or plugin that it belongs to. */
  extension?: string;
  /** Variables that hold paths. They are exported to the hook, and are placeholders in its command. */
  paths: Record<string, string>;
}

export interface Hook<Spec extends HandlerSpec = HandlerSpec> extends Entry {
  event: EventName;
  handler: Spec;
  timeoutMs: number;
  onFailure: "block" | "continue";
  sequential: boolean;
  once: boolean;
  background?: "async" | "rewake";
  rewakeMessage?: string;
  statusMessage?: string;
  description?: string;
  allowedEnvVars: string[];
  /** On AfterModel: receive each chunk of a stream, not the whole text. */
  perChunk: boolean;
  /** Set by the handler's own `enabled: false`. */
  switchedOff: boolean;
}

export interface SkippedEntry extends Entry {
  /** Why it cannot run. */
  skipped: string;
  /** The event on which its author would miss it. */
  missedOn?: EventName;
}

export function isHook(entry: Entry): entry is Hook {
  return "handler" in entry;
}

/** Every command that `hookrail install` writes holds this word, so that we never load our own bridge as a hook. */
export const BRIDGE_MARK: string = "hookrail-bridge";

export function callsBridge(command: unknown): command is string {
  return (
    typeof command === "string" &&
    [`bridge/${BRIDGE_MARK}.`, `hookrail ${BRIDGE_MARK} `].some((call) => command.includes(call))
  );
}
