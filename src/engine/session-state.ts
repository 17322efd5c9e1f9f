import type { DialectName } from "../core/hook.ts";
import type { Policy } from "../core/policy.ts";
import type { BackgroundResult } from "./api.ts";

/** State changes only through these, so that it can be logged and replayed across processes. */
export type StateChange =
  | { kind: "turn" }
  | { kind: "spent"; dialect: string; ms: number }
  | { kind: "used"; key: string }
  | { kind: "retries"; agent: string; count: number }
  | { kind: "skill"; name: string }
  | { kind: "result"; id: string; result: BackgroundResult }
  | { kind: "taken"; ids: string[] };

/** The key of the main loop's retry count. */
export const MAIN_AGENT: string = "";
const MOST_WAITING_RESULTS: number = 1000;

export class SessionState {
  readonly used: Set<string> = new Set();
  readonly skills: Set<string> = new Set();
  /** Called for each new change. */
  onChange: ((change: StateChange) => void) | undefined;
  /** Where processes share the state: waits until no other runs this `once` hook. Resolves to the claim's release. */
  claim: ((key: string, timeoutMs: number, signal: AbortSignal | undefined) => Promise<() => void>) | undefined;
  readonly #spent: Map<string, number> = new Map();
  readonly #retries: Map<string, number> = new Map();
  readonly #results: Map<string, BackgroundResult> = new Map();
  #lostResults: number = 0;
  #turnSinceRetry: boolean = false;

  replay(change: StateChange): void {
    switch (change.kind) {
      case "turn":
        this.#spent.clear();
        this.#turnSinceRetry = true;
        break;
      case "spent":
        this.#spent.set(change.dialect, (this.#spent.get(change.dialect) ?? 0) + change.ms);
        break;
      case "used":
        this.used.add(change.key);
        break;
      case "retries":
        if (change.agent === MAIN_AGENT) this.#turnSinceRetry = false;
        if (change.count > 0) this.#retries.set(change.agent, change.count);
        else this.#retries.delete(change.agent);
        break;
      case "skill":
        this.skills.add(change.name);
        break;
      case "result":
        if (this.#results.size < MOST_WAITING_RESULTS) this.#results.set(change.id, change.result);
        else this.#lostResults++;
        break;
      case "taken":
        for (const id of change.ids) this.#results.delete(id);
        this.#lostResults = 0;
    }
  }

  change(change: StateChange): void {
    this.replay(change);
    this.onChange?.(change);
  }

  startTurn(): void {
    if (this.#spent.size > 0 || this.#retries.has(MAIN_AGENT)) this.change({ kind: "turn" });
  }

  /** The budget that is used up, in milliseconds. */
  spentBudget(dialect: DialectName, { budgetMs }: Policy): number | undefined {
    if (budgetMs.dialect > 0 && (this.#spent.get(dialect) ?? 0) >= budgetMs.dialect) return budgetMs.dialect;
    return budgetMs.total > 0 && [...this.#spent.values()].reduce((sum, ms) => sum + ms, 0) >= budgetMs.total
      ? budgetMs.total
      : undefined;
  }

  /** Some hosts start a turn for every retry, so a new turn resets the count only if it says that it is not one. */
  retriesSoFar(agent: string, stopHookActive: unknown): number {
    return agent === MAIN_AGENT && this.#turnSinceRetry && stopHookActive === false
      ? 0
      : (this.#retries.get(agent) ?? 0);
  }

  setRetries(agent: string, count: number): void {
    if (count > 0 || this.#retries.has(agent)) this.change({ kind: "retries", agent, count });
  }

  takeResults(): BackgroundResult[] {
    const results = [...this.#results.values()];
    const last = results.pop();
    if (!last) return [];
    const lost = {
      code: "background-overflow",
      message: `${this.#lostResults} more background results were not kept, because ${MOST_WAITING_RESULTS} were waiting.`,
    };
    results.push(this.#lostResults > 0 ? { ...last, warnings: [...last.warnings, lost] } : last);
    this.change({ kind: "taken", ids: [...this.#results.keys()] });
    return results;
  }
}
