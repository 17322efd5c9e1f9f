import { aborted } from "node:util";
import { isHook } from "../core/hook.ts";
import type { Channel } from "./channel.ts";

const MAX_WAKES_IN_A_ROW: number = 8;

/** Turns what `asyncRewake` hooks come back with into the agent's next prompt. */
export class Wakes {
  readonly #channel: Channel;
  readonly #context: string[] = [];
  #lastPrompt: string | undefined;
  #inARow: number = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  take(): string | undefined {
    const results = this.#channel.session.takeBackground();
    for (const result of results) {
      this.#channel.report(result.event, result);
      this.#context.push(...result.context);
    }
    const prompt = results.flatMap(({ wake }) => wake ?? []).join("\n\n");
    if (prompt === "") return undefined;
    if (this.#inARow < MAX_WAKES_IN_A_ROW) {
      this.#inARow += 1;
      this.#lastPrompt = prompt;
      return prompt;
    }
    this.#context.push(prompt);
    const message = `Hooks woke the agent ${MAX_WAKES_IN_A_ROW} times in a row. What they say now waits for the next prompt.`;
    this.#channel.emit({ type: "warning", code: "rewake-cap", message });
    return undefined;
  }

  async next(signal: AbortSignal | undefined): Promise<string | undefined> {
    const { session } = this.#channel;
    const mayWake = session.hooks.inspect().hooks.some(({ entry }) => isHook(entry) && entry.background === "rewake");
    if (mayWake) await Promise.race([session.settled(), ...(signal ? [aborted(signal, this)] : [])]);
    signal?.throwIfAborted();
    return this.take();
  }

  /** The context that was taken with earlier results, for the turn that now begins. */
  contextFor(prompt: string): string[] {
    if (prompt !== this.#lastPrompt) this.#inARow = 0;
    return this.#context.splice(0);
  }
}
