// Runs one hook for a session: its budget, its once-flag, its notices and its record.
import { randomUUID } from "node:crypto";
import type { Answer } from "../core/answer.ts";
import { messageOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { failed, type Outcome } from "../core/outcome.ts";
import type { Environment } from "../core/places.ts";
import type { Warning } from "../core/verdict.ts";
import { readAnswer } from "../dialects/answers/read.ts";
import type { Grant } from "../dialects/protocol.ts";
import { aborted, withDeadline } from "../handlers/deadline.ts";
import { runFunction } from "../handlers/function/index.ts";
import type { Launch } from "../handlers/handler.ts";
import type { BackgroundResult, Notice } from "./api.ts";
import { MOST_WAITING } from "./background.ts";
import type { CurrentFiring, Message } from "./firing.ts";
import { environmentFor } from "./hook-environment.ts";
import { labelOf, shownName } from "./label.ts";
import { Listeners } from "./listeners.ts";
import { backgroundResult, type Result, summaryOf } from "./result.ts";
import type { Runtime } from "./runtime.ts";
import { grantsOf, onceKey, type Step } from "./select.ts";
import { SessionState } from "./session-state.ts";

/** A background hook decides nothing. Its block is read only so that it can wake the agent. */
const BACKGROUND_GRANTS: readonly Grant[] = ["deny", "context"];
const NO_VARIABLES: Environment = Object.freeze({});
const NO_OPINION: Answer = Object.freeze({ decision: "continue" });

export function launchOf({ hook, protocol, policy, fingerprint }: Step, firing: CurrentFiring): Launch {
  // Reading the host's environment is slow, and an HTTP hook can use only the variables that it lists.
  const usesNone = hook.handler.type === "http" && hook.allowedEnvVars.length === 0;
  const env = usesNone
    ? NO_VARIABLES
    : environmentFor(hook, firing.envSnapshot, policy.redaction, protocol.variables(firing.fields));
  return { hook, projectDir: firing.projectDir, cwd: firing.fields.cwd, env, fingerprint };
}

type Means = Pick<Runtime, "handler" | "background">;

export class Runner {
  readonly state: SessionState;
  readonly notices: Listeners<Notice> = new Listeners();
  /** Set by a host that ends before background hooks would, and has another process run them. */
  handOver: ((step: Step, firing: CurrentFiring) => void) | undefined;
  readonly #runtime: Means;
  readonly #onResult: (result: Result) => void;
  readonly #inBackground: Set<Promise<void>> = new Set();
  readonly #runningOnce: Map<string, Promise<unknown>> = new Map();

  constructor(runtime: Means, onResult: (result: Result) => void, state: SessionState = new SessionState()) {
    this.#runtime = runtime;
    this.#onResult = onResult;
    this.state = state;
  }

  /** Undefined if a firing that overlaps this one has used up a `once` hook. */
  run(step: Step, firing: CurrentFiring, signal: AbortSignal | undefined): Result | Promise<Result | undefined> {
    return step.hook.once ? this.#runOnce(step, firing, signal) : this.runNow(step, firing, signal);
  }

  async #runOnce(step: Step, firing: CurrentFiring, signal: AbortSignal | undefined): Promise<Result | undefined> {
    const key = onceKey(step, firing.fields);
    // The earlier run may fail or deny, which does not use the hook up, so this firing cannot just skip it.
    for (let other = this.#runningOnce.get(key); other; other = this.#runningOnce.get(key)) {
      await withDeadline(step.hook.timeoutMs, signal, () => other.then(aborted));
      if (signal?.aborted) return this.runNow(step, firing, signal);
    }
    if (this.state.used.has(key)) return undefined;
    const running = this.#runUnlessUsed(key, step, firing, signal).finally(() => this.#runningOnce.delete(key));
    this.#runningOnce.set(key, running);
    return running;
  }

  async #runUnlessUsed(
    key: string,
    step: Step,
    firing: CurrentFiring,
    signal: AbortSignal | undefined,
  ): Promise<Result | undefined> {
    const release = this.state.claim && (await this.state.claim(key, step.hook.timeoutMs, signal));
    try {
      if (this.state.used.has(key)) return undefined;
      const result = await this.runNow(step, firing, signal);
      const { answer, outcome } = result;
      const succeeded = !answer.failure && !(outcome.kind === "exited" && outcome.code !== 0);
      if (succeeded || step.protocol.onceCountsFailures) this.state.change({ kind: "used", key });
      return result;
    } finally {
      release?.();
    }
  }

  runNow(step: Step, firing: CurrentFiring, signal: AbortSignal | undefined): Result | Promise<Result> {
    const { hook } = step;
    if (this.notices.any && step.policy.notifications) {
      this.notices.emit({
        type: "hook-start",
        name: shownName(hook),
        event: firing.event,
        statusMessage: hook.statusMessage,
      });
    }
    if (hook.handler.type !== "function") return this.#runOutside(step, firing, firing.messageFor(step), signal);
    const began = performance.now();
    const outcome = runFunction(hook.handler, firing.fields, hook.timeoutMs, signal);
    if (!(outcome instanceof Promise)) return this.#finish(step, firing, firing.fields, outcome, began);
    return outcome.then((settled) => this.#finish(step, firing, firing.fields, settled, began));
  }

  async #runOutside(
    step: Step,
    firing: CurrentFiring,
    message: Message,
    signal: AbortSignal | undefined,
  ): Promise<Result> {
    const { hook, policy } = step;
    const budgeted = !hook.background && (policy.budgetMs.dialect > 0 || policy.budgetMs.total > 0);
    const budget = budgeted ? this.state.spentBudget(hook.dialect, policy) : undefined;
    let began = performance.now();
    let outcome: Outcome;
    if (budget !== undefined)
      outcome = failed(
        "budget-spent",
        `did not run, because hooks have used up this turn's ${budget} ms ("maxTotalDurationPerTurn")`,
      );
    else if (signal?.aborted) outcome = failed("aborted", "was ended before it could start");
    else {
      try {
        const handler = await this.#runtime.handler(hook.handler.type as "command");
        began = performance.now();
        outcome = await handler.run({
          ...launchOf(step, firing),
          ...message,
          hostEnv: firing.hostEnv,
          http: policy.http,
          signal,
        });
      } catch (error) {
        outcome = failed("not-started", `could not start: ${messageOf(error)}`);
      }
    }
    const result = this.#finish(step, firing, message.payload, outcome, began);
    if (budgeted && budget === undefined) this.state.change({ kind: "spent", dialect: hook.dialect, ms: result.ms });
    return result;
  }

  #finish(step: Step, firing: CurrentFiring, payload: JsonObject, outcome: Outcome, began: number): Result {
    const { hook, protocol, rule, policy } = step;
    const ms = Math.max(0, Math.round((performance.now() - began - (outcome.queuedMs ?? 0)) * 100) / 100);
    const silent = outcome.kind === "returned" && outcome.value === undefined;
    const grants = hook.background ? BACKGROUND_GRANTS : grantsOf(rule, firing.fields);
    const answer = silent ? NO_OPINION : readAnswer(outcome, { firing, protocol, payload }, grants);
    const result: Result = { step, firing, payload, outcome, answer, ms };
    this.#onResult(result);
    if (this.notices.any && policy.notifications && !answer.suppressOutput) {
      this.notices.emit({
        type: "hook-end",
        ...summaryOf(result),
        event: firing.event,
        statusMessage: hook.statusMessage,
      });
    }
    return result;
  }

  /** Returns a warning if the hook cannot be taken on. */
  startInBackground(step: Step, firing: CurrentFiring): Warning | undefined {
    // Built now, because the host may change the event's objects once the verdict is in.
    firing.messageFor(step);
    if (this.handOver) return void this.handOver(step, firing);
    const job = this.#runtime.background.add(async (signal) => {
      const result = await this.run(step, firing, signal);
      if (result) this.#deliver(backgroundResult(result));
    });
    if (!job)
      return {
        code: "background-overflow",
        message: `${labelOf(step.hook)} did not run, because ${MOST_WAITING} background hooks are waiting already.`,
      };
    const tracked: Promise<void> = job.finally(() => this.#inBackground.delete(tracked));
    this.#inBackground.add(tracked);
    return undefined;
  }

  #deliver(result: BackgroundResult): void {
    const { context, messages, warnings, wake } = result;
    if (wake || context.length + messages.length + warnings.length > 0)
      this.state.change({ kind: "result", id: randomUUID(), result });
    this.notices.emit({ type: "background", ...result });
  }

  async settled(): Promise<void> {
    while (this.#inBackground.size > 0) await Promise.allSettled(this.#inBackground);
  }
}
