// Which worker serves a call. Quick calls take turns in one; when that is held up, the next call gets another.
import { ModuleWorker } from "./worker.ts";
import type { WorkerSpec } from "./worker-process.ts";

export interface PoolLimits {
  perModule: number;
  total: number;
  idleMs: number;
  /** How long calls wait for a busy worker before another is started. Ten times that while it is loading. */
  patienceMs: number;
}

export const POOL_LIMITS: PoolLimits = { perModule: 8, total: 24, idleMs: 10 * 60_000, patienceMs: 100 };

export interface Demand {
  /** Equal for hooks that may share a worker. */
  key: string;
  /** Tells apart the hooks that do. */
  hookId: string;
  fingerprint: string;
}

export interface Seat {
  readonly key: string;
  readonly worker: ModuleWorker;
  /** Of each hook that it has served. */
  readonly fingerprints: Map<string, string>;
  readonly idleTimer: NodeJS.Timeout;
  busy: boolean;
  /** When it was last taken or given back. */
  since: number;
}

export class Pool {
  readonly #limits: PoolLimits;
  readonly #leaving: Set<Promise<void>> = new Set();
  /** Oldest first, so that one worker does most of the work and spare ones expire. */
  #seats: Seat[] = [];

  constructor(limits: PoolLimits) {
    this.#limits = limits;
  }

  has(key: string): boolean {
    return this.#seats.some((seat) => seat.key === key);
  }

  get full(): boolean {
    return this.#seats.length >= this.#limits.total;
  }

  rouse(key: string): void {
    this.#seats.find((seat) => seat.key === key && !seat.busy)?.worker.rouse();
  }

  /** An idle worker that has the module as it is now. Those that are out of date are let go. */
  takeIdle({ key, hookId, fingerprint }: Demand): Seat | undefined {
    for (const seat of this.#seats) {
      if (seat.key !== key || seat.busy) continue;
      if ((seat.fingerprints.get(hookId) ?? fingerprint) !== fingerprint || !seat.worker.isCurrent()) {
        this.#remove(seat);
        continue;
      }
      seat.fingerprints.set(hookId, fingerprint);
      seat.busy = true;
      seat.since = performance.now();
      return seat;
    }
    return undefined;
  }

  /** A new worker, if the limits allow one and waiting for another is not likely to be quicker. */
  takeNew({ key, hookId, fingerprint }: Demand, spec: WorkerSpec): Seat | undefined {
    const { perModule, patienceMs, idleMs } = this.#limits;
    const now = performance.now();
    const peers = this.#seats.filter((seat) => seat.key === key);
    const soonFree = ({ since, worker }: Seat): boolean => now - since < patienceMs * (worker.loaded ? 1 : 10);
    if (peers.length >= perModule || peers.some(soonFree) || (this.full && !this.#evict())) return undefined;
    const seat: Seat = {
      key,
      worker: new ModuleWorker(spec),
      fingerprints: new Map([[hookId, fingerprint]]),
      idleTimer: setTimeout(() => seat.busy || this.#remove(seat), idleMs).unref(),
      busy: true,
      since: now,
    };
    this.#seats.push(seat);
    return seat;
  }

  giveBack(seat: Seat): void {
    seat.busy = false;
    seat.since = performance.now();
    seat.idleTimer.refresh();
  }

  async close(): Promise<void> {
    for (const seat of this.#seats) this.#remove(seat);
    await Promise.all(this.#leaving);
  }

  #evict(): boolean {
    const [longestIdle] = this.#seats.filter(({ busy }) => !busy).sort((a, b) => a.since - b.since);
    if (longestIdle) this.#remove(longestIdle);
    return longestIdle !== undefined;
  }

  #remove(seat: Seat): void {
    this.#seats = this.#seats.filter((other) => other !== seat);
    clearTimeout(seat.idleTimer);
    const leaving: Promise<void> = seat.worker.close().then(() => void this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }
}
