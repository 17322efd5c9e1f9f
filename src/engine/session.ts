import { randomUUID } from "node:crypto";
import type { HookFunction } from "../core/answer.ts";
import { checkEvent, checkSessionFields } from "../core/check-event.ts";
import { UsageError } from "../core/errors.ts";
import type { CommonFields, EventFields, EventName } from "../core/events.ts";
import { type FunctionSpec, type Hook, isHook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { RunRecord } from "../core/run-record.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Firing } from "../dialects/protocol.ts";
import type { BackgroundResult, FireOptions, FunctionHookOptions, HookInfo, Notice, PlanStep, Session } from "./api.ts";
import { dispatch } from "./dispatch.ts";
import type { Engine } from "./engine.ts";
import { CurrentFiring } from "./firing.ts";
import { FunctionHooks, type FunctionStep } from "./function-hooks.ts";
import { candidateFor } from "./hook-index.ts";
import { labelOf } from "./label.ts";
import { emptyVerdict, merge } from "./merge.ts";
import { recordOf } from "./result.ts";
import type { Runner } from "./runner.ts";
import { type Step, select } from "./select.ts";

/** These change the session's state even when no hook listens. */
function movesSession(event: EventName): boolean {
  return event === "BeforeAgent" || event === "AfterAgent" || event === "SubagentStop";
}

export class EngineSession implements Session {
  readonly id: string;
  readonly hooks: Engine;
  readonly fields: CommonFields;
  readonly runner: Runner;
  /** For a subagent: the main session, whose fields and function hooks apply here too. */
  readonly #main: EngineSession | undefined;
  readonly #functions: FunctionHooks;

  constructor(hooks: Engine, id: string, fields: CommonFields, runner: Runner, main?: EngineSession) {
    checkSessionFields({ ...fields, session_id: id });
    this.id = id;
    this.hooks = hooks;
    this.fields = fields;
    this.runner = runner;
    this.#main = main;
    this.#functions = new FunctionHooks(hooks.tools);
  }

  firingOf(event: EventName, given: JsonObject): CurrentFiring {
    // The host may have changed them since.
    checkSessionFields((this.#main ?? this).fields);
    const fields: JsonObject = { session_id: this.id, transcript_path: "", cwd: this.hooks.projectDir };
    for (const layer of [this.#main?.fields, this.fields, given] as (JsonObject | undefined)[]) {
      for (const key in layer) if (layer[key] != null || key === "tool_response") fields[key] = layer[key];
    }
    fields.hook_event_name = event;
    return new CurrentFiring(event, fields as Firing["fields"], this.hooks.catalog);
  }

  #functionsFor(event: EventName, fields: JsonObject): readonly FunctionStep[] {
    const own = this.#functions.matching(event, fields);
    return this.#main ? [...this.#main.#functionsFor(event, fields), ...own] : own;
  }

  fire<E extends EventName>(event: E, given: EventFields<E>, options?: FireOptions): Promise<Verdict<E>> {
    try {
      checkEvent(event, given);
      const { signal, deadline } = options ?? {};
      signal?.throwIfAborted();
      const { catalog, runtime } = this.hooks;
      if (runtime.closed) throw new UsageError("These hooks have been closed. Load them again to fire more events.");
      const configured = catalog.indexFor(event).matching(given);
      const functions = this.#functionsFor(event, given);
      if (configured.length + functions.length + catalog.alarms.length === 0 && !movesSession(event)) {
        return Promise.resolve(emptyVerdict(given) as Verdict<E>);
      }
      for (const { entry } of configured) if (isHook(entry)) runtime.expect(entry);
      if (event === "BeforeAgent" && !this.#main) this.runner.state.startTurn();
      const firing = this.firingOf(event, given);
      return dispatch({
        catalog,
        runner: this.runner,
        firing,
        given,
        configured,
        functions,
        signal,
        deadline,
      }) as Promise<Verdict<E>>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  on<E extends EventName>(event: E, hook: HookFunction<E>, options: FunctionHookOptions = {}): () => void {
    const policy = this.hooks.catalog.standing().policies.of({ dialect: "hookrail", scope: "system" });
    return this.#functions.add(event, hook as unknown as FunctionSpec["run"], options, policy);
  }

  listens(event: EventName, { perChunk = false }: { perChunk?: boolean } = {}): boolean {
    const { catalog } = this.hooks;
    const takesPart = (hook: Hook | undefined): boolean => (hook?.perChunk ?? false) === perChunk;
    const functions = [...this.#functions.of(event), ...(this.#main ? this.#main.#functions.of(event) : [])];
    if (functions.some(({ entry }) => takesPart(entry as Hook))) return true;
    return catalog
      .indexFor(event)
      .all.some(
        ({ entry }) =>
          takesPart(isHook(entry) ? entry : undefined) && catalog.standing().of(entry).status !== "disabled",
      );
  }

  explain(event: EventName, given: JsonObject): PlanStep[] {
    checkEvent(event, given);
    const { catalog } = this.hooks;
    const { fields } = this.firingOf(event, given);
    const index = catalog.indexFor(event);
    const { steps, passedOver } = select(index.matching(given), { event, fields, catalog, state: this.runner.state });
    const [listed, running] = [
      new Set(index.all.map(({ entry }) => entry)),
      new Set<unknown>(steps.map(({ hook }) => hook)),
    ];
    return this.hooks
      .inspect()
      .hooks.filter(({ entry }) => listed.has(entry) || entry.event === event)
      .map((hook) => {
        const { entry } = hook;
        const runs = running.has(entry);
        const matched = entry.matcher ? `its matcher "${entry.matcher}" fits` : "it has no matcher";
        const missed = listed.has(entry) ? `its matcher "${entry.matcher}" does not fit` : (hook.why ?? "");
        return { hook, runs, why: runs ? matched : (passedOver.get(entry) ?? missed) };
      });
  }

  /** A hook as a step, whatever the switches say. Undefined unless it is trusted at this moment. */
  stepFor(hook: Hook): Step | undefined {
    const standing = this.hooks.catalog.standing();
    const fingerprint = standing.fingerprint(hook);
    if (!standing.isTrusted(hook, fingerprint)) return undefined;
    return { ...candidateFor(hook, hook.event), hook, fingerprint, policy: standing.policies.of(hook) };
  }

  async runOne(
    { entry, why }: HookInfo,
    given: JsonObject,
    { signal }: Pick<FireOptions, "signal"> = {},
  ): Promise<{ verdict: Verdict; record: RunRecord }> {
    if (!isHook(entry)) throw new UsageError(`${labelOf(entry)} cannot run. ${why}`);
    checkEvent(entry.event, given);
    const step = this.stepFor(entry);
    if (!step)
      throw new UsageError(
        `${labelOf(entry)} is not trusted, so it cannot run. Review it, then run "hookrail trust-project".`,
      );
    const firing = this.firingOf(entry.event, given);
    if (entry.event === "AfterAgent" || entry.event === "SubagentStop") firing.fields.stop_hook_active ??= false;
    const result = await this.runner.runNow(step, firing, signal);
    signal?.throwIfAborted();
    const decisive = entry.background
      ? { ...result, answer: { ...result.answer, decision: "continue" as const } }
      : result;
    return { verdict: merge(given, [decisive], [], this.hooks.tools), record: recordOf(result) };
  }

  enterAgent({ type, id = randomUUID() }: { type: string; id?: string }): Session {
    return new EngineSession(this.hooks, this.id, { agent_id: id, agent_type: type }, this.runner, this.#main ?? this);
  }

  activateSkill(name: string): void {
    if (!this.runner.state.skills.has(name)) this.runner.state.change({ kind: "skill", name });
  }

  onNotice(listener: (notice: Notice) => void): () => void {
    return this.runner.notices.add(listener);
  }

  takeBackground(): BackgroundResult[] {
    return this.runner.state.takeResults();
  }

  settled(): Promise<void> {
    return this.runner.settled();
  }
}
