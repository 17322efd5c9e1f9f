import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";

const MOST_RUNNING: number = 10;
export const MOST_WAITING: number = 500;

/** Runs hooks that nobody waits for, a few at a time. */
export class BackgroundQueue {
  readonly #limit: LimitFunction = pLimit(MOST_RUNNING);
  readonly #jobs: Set<Promise<void>> = new Set();
  #ending: AbortController | undefined;

  /** Undefined if too many are waiting. Every job that is accepted is called, if only to find its signal aborted. */
  add(job: (signal: AbortSignal) => Promise<void>): Promise<void> | undefined {
    if (this.#jobs.size >= MOST_RUNNING + MOST_WAITING) return undefined;
    if (!this.#ending) {
      this.#ending = new AbortController();
      setMaxListeners(0, this.#ending.signal);
    }
    const done: Promise<void> = this.#limit(job, this.#ending.signal).finally(() => this.#jobs.delete(done));
    this.#jobs.add(done);
    return done;
  }

  async drain(deadlineMs: number): Promise<void> {
    if (this.#jobs.size === 0) return;
    const timer = setTimeout(() => this.#ending?.abort(), deadlineMs);
    while (this.#jobs.size > 0) await Promise.allSettled(this.#jobs);
    clearTimeout(timer);
  }
}
