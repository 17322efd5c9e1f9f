import { randomUUID } from "node:crypto";
import type { Turn } from "./turn.ts";

const INTERVAL_MS: number = 200;

/** Fires MessageDisplay for one reply: now and then while it streams, without holding it up, and once at its end. */
export class Display {
  /** What has been shown so far. */
  text: string = "";
  readonly #turn: Turn;
  readonly #listens: boolean;
  readonly #id: string = randomUUID();
  #sent: number = 0;
  #index: number = 0;
  #dueAt: number = performance.now() + INTERVAL_MS;
  #inFlight: Promise<void> | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
    this.#listens = turn.role.kind === "main" && turn.listens("MessageDisplay");
  }

  add(shown: string): void {
    this.text += shown;
    if (!this.#listens || this.#inFlight || performance.now() < this.#dueAt) return;
    this.#inFlight = this.#fire(false)
      // It can only have been an abort, which the stream itself reports.
      .catch(() => {})
      .finally(() => {
        this.#inFlight = undefined;
        this.#dueAt = performance.now() + INTERVAL_MS;
      });
  }

  async end(): Promise<void> {
    await this.#inFlight;
    if (this.#listens && this.text !== "") await this.#fire(true);
  }

  async #fire(is_final: boolean): Promise<void> {
    const delta = this.text.slice(this.#sent);
    this.#sent = this.text.length;
    const fields = { message_id: this.#id, displayed_text: this.text, is_final, delta, index: this.#index++ };
    await this.#turn.fire("MessageDisplay", fields);
  }
}
