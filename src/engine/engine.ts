import { randomUUID } from "node:crypto";
import { leftOutDiagnostics } from "../config/discover.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { type DialectName, type Hook, isHook } from "../core/hook.ts";
import type { Environment } from "../core/places.ts";
import type { RunRecord } from "../core/run-record.ts";
import type { ToolNames } from "../core/tool-names.ts";
import type { Hooks, Inspection, SessionOptions } from "./api.ts";
import type { Catalog } from "./catalog.ts";
import { inspect, loadDiagnostics } from "./inspect.ts";
import { Listeners } from "./listeners.ts";
import { protectedPaths } from "./protection.ts";
import { rehearse } from "./rehearsal.ts";
import { type Result, recordOf } from "./result.ts";
import { launchOf, Runner } from "./runner.ts";
import type { Runtime } from "./runtime.ts";
import { EngineSession } from "./session.ts";
import type { SessionState } from "./session-state.ts";
import type { Standing } from "./standing.ts";

export interface Recorder {
  record(run: RunRecord): void;
  close(): Promise<void>;
}

/** Hooks on tool calls run most often, and a few standbys are all that memory allows. */
const MOST_PREPARED: number = 8;

export class Engine implements Hooks {
  readonly catalog: Catalog;
  readonly runtime: Runtime;
  readonly projectDir: string;
  readonly env: Environment;
  readonly dialects: readonly DialectName[];
  readonly tools: ToolNames;
  readonly #recorder: Recorder | undefined;
  readonly #listeners: Listeners<RunRecord> = new Listeners();
  #diagnostics: Diagnostic[] | undefined;
  #protection: { standing: Standing; covers: ((path: string) => boolean) | undefined } | undefined;

  constructor(catalog: Catalog, runtime: Runtime, recorder?: Recorder) {
    this.catalog = catalog;
    this.runtime = runtime;
    ({ projectDir: this.projectDir, env: this.env, dialects: this.dialects, tools: this.tools } = catalog);
    this.#recorder = recorder;
  }

  get diagnostics(): readonly Diagnostic[] {
    this.#diagnostics ??= [
      ...loadDiagnostics(this.catalog),
      ...leftOutDiagnostics(this.projectDir, this.env, this.dialects),
    ];
    return this.#diagnostics;
  }

  #publish(result: Result): void {
    const kept = result.step.hook.handler.type !== "function" ? this.#recorder : undefined;
    if (!kept && !this.#listeners.any) return;
    const record = recordOf(result);
    kept?.record(record);
    this.#listeners.emit(record);
  }

  /** A session that starts nothing ahead, on state that may come from another process. */
  resumeSession({ id = randomUUID(), fields }: SessionOptions, state?: SessionState): EngineSession {
    return new EngineSession(
      this,
      id,
      { ...fields },
      new Runner(this.runtime, (result) => this.#publish(result), state),
    );
  }

  openSession(options: SessionOptions = {}): EngineSession {
    const session = this.resumeSession(options);
    if (this.runtime.options.standbys) setImmediate(() => this.#prepare(session).catch(() => {})).unref();
    return session;
  }

  async #prepare(session: EngineSession): Promise<void> {
    const awaited = this.catalog.entries.filter(isHook).filter(({ owner, background }) => !owner && !background);
    const likely = ["BeforeTool", "AfterTool"].flatMap((name) => awaited.filter(({ event }) => event === name));
    let guard: Hook | undefined;
    for (const hook of likely.slice(0, MOST_PREPARED)) {
      const { type } = hook.handler;
      if (this.runtime.closed || type === "function" || this.catalog.standing().of(hook).status !== "active") continue;
      if (hook.event === "BeforeTool") guard ??= hook;
      const handler = await this.runtime.handler(type);
      const step = session.stepFor(hook);
      if (step && !this.runtime.closed) handler.prepare?.(launchOf(step, session.firingOf(hook.event, {})));
    }
    if (guard) await rehearse(session, guard);
  }

  inspect(): Inspection {
    return inspect(this.catalog, this.diagnostics);
  }

  async reload(): Promise<readonly Diagnostic[]> {
    this.catalog.reload();
    this.#diagnostics = undefined;
    return this.diagnostics;
  }

  protects(path: string): boolean {
    const standing = this.catalog.standing();
    if (this.#protection?.standing !== standing) this.#protection = { standing, covers: protectedPaths(this.catalog) };
    return this.#protection.covers?.(path) ?? false;
  }

  onRun(listener: (record: RunRecord) => void): () => void {
    return this.#listeners.add(listener);
  }

  async close({ drainMs }: { drainMs?: number } = {}): Promise<void> {
    await this.runtime.close(drainMs);
    await this.#recorder?.close();
  }
}
