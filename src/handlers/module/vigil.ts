// After a pause, waking a core takes longer than most handlers do. So the worker's is woken while the host still makes up
// the call, and the host's stays awake for the answer.
import { CORES } from "../../process/slots.ts";
import type { WorkerChannel } from "./worker-channel.ts";

const PAUSE_MS: number = 5;
const WATCH_MS: number = 0.8;
/** After a watch in vain: the handler is slow, or the worker needs the host's core. */
const UNWATCHED_CALLS: number = 30;

export class Vigil {
  readonly #channel: WorkerChannel;
  readonly #awaitsAnswer: () => boolean;
  #activeAt: number = 0;
  #roused: boolean = false;
  #unwatched: number = 0;

  constructor(channel: WorkerChannel, awaitsAnswer: () => boolean) {
    this.#channel = channel;
    this.#awaitsAnswer = awaitsAnswer;
  }

  rouse(): void {
    const now = performance.now();
    this.#roused = CORES > 1 && now - this.#activeAt > PAUSE_MS;
    this.#activeAt = now;
    if (this.#roused) this.#channel.send("");
  }

  /** No call of a burst is watched, as the event loop would never turn. The event's other hooks start first. */
  onCall(): void {
    if (this.#roused && this.#unwatched-- <= 0) queueMicrotask(() => this.#watch());
    this.#roused = false;
  }

  #watch(): void {
    const end = performance.now() + WATCH_MS;
    while (this.#awaitsAnswer() && performance.now() < end) if (!this.#channel.poll()) break;
    this.#unwatched = this.#awaitsAnswer() ? UNWATCHED_CALLS : 0;
  }
}
