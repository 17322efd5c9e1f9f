/** Room also comes with time alone, as a busy worker turns out to be slow. */
const RETRY_MS: number = 25;

interface Waiter {
  /** Whether it got what it was waiting for. */
  attempt(): boolean;
  cancel(): void;
}

/** Calls that wait for a worker, in order of arrival for each module. */
export class Queue {
  readonly #lines: Map<string, Set<Waiter>> = new Map();
  #timer: NodeJS.Timeout | undefined;

  has(key: string): boolean {
    return this.#lines.has(key);
  }

  /** Resolves to the first thing that `take` gives, or to nothing on abort. Rejects if `take` throws. */
  wait<T>(key: string, take: () => T | undefined, signal: AbortSignal | undefined): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      const line = this.#lines.get(key) ?? new Set();
      const leave = (): void => {
        line.delete(waiter);
        signal?.removeEventListener("abort", waiter.cancel);
      };
      const waiter: Waiter = {
        attempt() {
          try {
            const taken = take();
            if (taken === undefined) return false;
            resolve(taken);
          } catch (error) {
            reject(error);
          }
          leave();
          return true;
        },
        cancel() {
          leave();
          resolve(undefined);
        },
      };
      signal?.addEventListener("abort", waiter.cancel);
      this.#lines.set(key, line.add(waiter));
      this.advance();
    });
  }

  advance(): void {
    for (const [key, line] of this.#lines) {
      for (const waiter of line) if (!waiter.attempt()) break;
      if (line.size === 0) this.#lines.delete(key);
    }
    if (this.#lines.size > 0) {
      this.#timer ??= setInterval(() => this.advance(), RETRY_MS);
    } else {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
  }

  cancelAll(): void {
    for (const line of this.#lines.values()) for (const waiter of line) waiter.cancel();
    this.advance();
  }
}
