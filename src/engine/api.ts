// The library's public interface.
import type { HookFunction } from "../core/answer.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import type { CommonFields, EventFields, EventName } from "../core/events.ts";
import type { DialectName, Entry, Scope } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { Environment } from "../core/places.ts";
import type { Policy } from "../core/policy.ts";
import type { RunRecord } from "../core/run-record.ts";
import type { HostTools, ToolNames } from "../core/tool-names.ts";
import type { RunSummary, Verdict, Warning } from "../core/verdict.ts";
import type { HookModel } from "../handlers/handler.ts";

export interface LoadOptions {
  /** Default: the git root, else the working directory. */
  projectDir?: string;
  /** Whose files to load beside our own. Default: none. */
  dialects?: readonly DialectName[] | "all";
  /** For `prompt` and `agent` hooks. Default: the endpoint that the `OPENAI_*` variables name. */
  model?: HookModel;
  /** The host's own names for built-in tools and their arguments. */
  tools?: HostTools;
  /** Locates settings and state, and is what hooks inherit. Default: `process.env`, read at each firing. */
  env?: Environment;
  /** Start interpreters ahead of their events. Default: true. */
  standbys?: boolean;
  /** Keep run records for `hookrail logs` and `panel`. Default: true. */
  journal?: boolean;
}

export type HookStatus = "active" | "untrusted" | "modified" | "disabled" | "duplicate" | "skipped";

/** One entry of a settings file, and its state. */
export interface HookInfo {
  /** Counts from 1. `hookrail trust` accepts it. */
  index: number;
  name: string;
  /** Our name for the event, or the name as written if we have none. */
  event: string;
  dialect: DialectName;
  scope: Scope;
  type: string;
  timeoutMs: number;
  status: HookStatus;
  fingerprint: string;
  /** Why it is not active, and what to do about that. */
  why?: string;
  /** Narrow it with `isHook`. */
  entry: Entry;
  policy: Policy;
}

export interface Inspection {
  hooks: HookInfo[];
  diagnostics: Diagnostic[];
  /** The settings files that were read. */
  files: string[];
  /** Whether `/hooks` is to be offered. */
  enableUI: boolean;
}

export interface Hooks {
  readonly projectDir: string;
  readonly env: Environment;
  /** The dialects that were loaded, ours included. */
  readonly dialects: readonly DialectName[];
  readonly tools: ToolNames;
  /** What is wrong in the files, as of the last load. */
  readonly diagnostics: readonly Diagnostic[];
  openSession(options?: SessionOptions): Session;
  /** Every loaded entry, with its trust as of now. Runs nothing. */
  inspect(): Inspection;
  /** Reads hook definitions again, but not switches or HTTP security settings. A broken file keeps its hooks. */
  reload(): Promise<readonly Diagnostic[]>;
  /** Whether a write to this absolute path could change which hooks run. Always false if the project has no trusted hook. */
  protects(path: string): boolean;
  /** Called after each run of a hook. A throw is ignored. Returns the function that unsubscribes. */
  onRun(listener: (record: RunRecord) => void): () => void;
  /** Waits for background hooks, for `drainMs` at most (default 5000), then ends every process. */
  close(options?: { drainMs?: number }): Promise<void>;
}

export interface SessionOptions {
  /** Default: a new UUID. */
  id?: string;
  /** Sent with every event, unless the event brings its own. */
  fields?: Omit<CommonFields, "session_id">;
}

export interface FireOptions {
  /** On abort, running hooks are ended and `fire` rejects with the signal's reason. */
  signal?: AbortSignal;
  /** On abort, hooks that have not answered time out, and `fire` resolves with the answers that it has. */
  deadline?: AbortSignal;
}

export interface FunctionHookOptions {
  name?: string;
  /** As in our own settings file. A tool matches under the host's name for it and under ours. */
  matcher?: string;
  if?: string;
  /** Milliseconds. Default: 60000. */
  timeout?: number;
  /** Default: `block` on BeforeTool, else `continue`. */
  onFailure?: "block" | "continue";
  once?: boolean;
  statusMessage?: string;
  perChunk?: boolean;
}

/** What a hook that ran in the background came back with. */
export interface BackgroundResult extends RunSummary {
  event: EventName;
  context: string[];
  messages: string[];
  warnings: Warning[];
  /** From an `asyncRewake` hook: the prompt to wake the agent with. */
  wake?: string;
}

export type Notice =
  | { type: "hook-start"; name: string; event: EventName; statusMessage?: string }
  | ({ type: "hook-end"; event: EventName; statusMessage?: string } & RunSummary)
  | ({ type: "background" } & BackgroundResult);

export interface PlanStep {
  hook: HookInfo;
  runs: boolean;
  why: string;
}

export interface Session {
  readonly id: string;
  readonly hooks: Hooks;
  /** Sent with every event. A host may change them, for example when the permission mode changes. */
  readonly fields: CommonFields;
  /** Resolves whatever the hooks do. Rejects only for the caller's own mistakes, and on abort. */
  fire<E extends EventName>(event: E, fields: EventFields<E>, options?: FireOptions): Promise<Verdict<E>>;
  /** Adds a function hook, which sees events in the host's own names. Returns the function that removes it. */
  on<E extends EventName>(event: E, hook: HookFunction<E>, options?: FunctionHookOptions): () => void;
  /** Whether any hook listens, so that a host can skip building a costly event. `perChunk` asks about those hooks instead. */
  listens(event: EventName, options?: { perChunk?: boolean }): boolean;
  /** Every configured hook of the event, in order, with why it would or would not run. Runs nothing. */
  explain(event: EventName, fields: JsonObject): PlanStep[];
  /** Runs one hook in the foreground, whatever its matcher, `if` and switches say. Rejects if it is not trusted. */
  runOne(
    hook: HookInfo,
    fields: JsonObject,
    options?: Pick<FireOptions, "signal">,
  ): Promise<{ verdict: Verdict; record: RunRecord }>;
  /** The session as one subagent invocation sees it: its events carry its id and type, and its frontmatter hooks apply. */
  enterAgent(agent: { type: string; id?: string }): Session;
  /** Arms a skill's frontmatter hooks for the rest of the session. */
  activateSkill(name: string): void;
  /** Start and end notices, as `notifications` and `suppressOutput` allow, and every background result. */
  onNotice(listener: (notice: Notice) => void): () => void;
  /** Background results since the last call. What is not taken arrives with the next BeforeAgent verdict. */
  takeBackground(): BackgroundResult[];
  /** Resolves when no background hook of this session is running or queued. */
  settled(): Promise<void>;
}
