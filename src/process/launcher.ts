// Runs commands that recur, from a standby where one is waiting.
import { Child, type Finished, type Job } from "./child.ts";
import { dismissReaper } from "./groups.ts";
import { ABORTED, type ProcessResult, runInSlot } from "./run.ts";
import { CORES } from "./slots.ts";
import { Pool, type Seat } from "./standby/pool.ts";
import { type Command, HAS_FAST_PATHS, type Route, routeOf } from "./standby/route.ts";
import { Standby } from "./standby/standby.ts";

export interface KeyedCommand extends Command {
  /** Equal for commands that are equal in everything, the environment included. */
  key: string;
  /** Whether it is likely to run again, with someone waiting for it. */
  recurs: boolean;
}

/** A lull is this long without a run starting or ending; longer if one is still going. */
const LULL_MS: number = 10;
const BUSY_LULL_MS: number = 250;

/** More input than this may not fit into a socket at once. */
const LONG_INPUT: number = 32 * 1024;

/** A Node script that has touched `process.stdin` gets EAGAIN from `readFileSync(0)` if input is still to come. The gate prevents that. */
function gatedForLongInput(command: Command, route: Route | undefined, { stdin = "" }: Job): Standby | undefined {
  if (stdin.length < LONG_INPUT || !HAS_FAST_PATHS) return undefined;
  const { gated } = route ?? routeOf(command);
  return gated?.gate.talks ? new Standby(gated) : undefined;
}

export class Launcher {
  readonly #pool: Pool | undefined;
  readonly #running: Set<Child> = new Set();
  #lullTimer: NodeJS.Timeout | undefined;
  #lastLull = -Infinity;
  #closed = false;

  constructor(standbys: boolean) {
    this.#pool = standbys && HAS_FAST_PATHS ? new Pool() : undefined;
  }

  prepare(command: KeyedCommand): void {
    if (!this.#pool || this.#closed) return;
    this.#pool.seat(command.key, command).wanted = true;
    this.#awaitLull();
  }

  async run(command: KeyedCommand, job: Job): Promise<ProcessResult & { warm: boolean }> {
    let warm = false;
    const result = await runInSlot(job.signal, async () => {
      if (this.#closed) return ABORTED;
      const seat = this.#pool?.seat(command.key, command);
      const waiting = seat && this.#pool?.take(seat);
      const standby = waiting ?? gatedForLongInput(command, seat?.route, job);
      const served = standby && this.#track(standby.child, standby.run(job));
      if (seat) this.#planNext(seat, command);
      const finished = served && (await served);
      warm = waiting !== undefined && finished !== undefined;
      if (finished) return finished;
      if (this.#closed || job.signal?.aborted) return ABORTED;
      const child = new Child(seat?.route.cold ?? command.invocation);
      return this.#track(child, child.run(job));
    });
    return { ...result, warm };
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#lullTimer);
    for (const child of this.#running) child.conclude({ kind: "aborted" });
    await this.#pool?.close();
    await dismissReaper();
  }

  async #track<T extends Finished | undefined>(child: Child, running: Promise<T>): Promise<T> {
    this.#running.add(child);
    this.#awaitLull();
    const finished = await running;
    this.#running.delete(child);
    this.#awaitLull();
    return finished;
  }

  /** In a burst no lull comes. Starting the next process beside this one then helps only if a core is free for it. */
  #planNext(seat: Seat, { key, recurs }: KeyedCommand): void {
    const inBurst = seat.ranAt > this.#lastLull;
    seat.ranAt = performance.now();
    seat.wanted = recurs;
    if (!inBurst || !recurs) return;
    setImmediate(() => this.#running.size * 2 <= CORES && this.#pool?.fillNow(key));
  }

  #awaitLull(delayMs: number = this.#running.size > 0 ? BUSY_LULL_MS : LULL_MS): void {
    if (!this.#pool || this.#closed) return;
    clearTimeout(this.#lullTimer);
    this.#lullTimer = setTimeout(() => {
      this.#lastLull = performance.now();
      // A spawn blocks the host for a moment, so there is one for each turn of the event loop.
      if (this.#pool?.refillOne()) this.#awaitLull(0);
    }, delayMs).unref();
  }
}
