import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { MAX_OUTPUT_BYTES } from "../core/limits.ts";
import { IS_WINDOWS } from "./groups.ts";

/** Past the cap a process may still finish, because it may yet deny. Past this it is taken to be stuck in a loop. */
const RUNAWAY_BYTES: number = 16 * MAX_OUTPUT_BYTES;
const TAIL_BYTES: number = 256 * 1024;

/** What a child writes to one of its pipes: all of it up to the cap, and beyond that only the end. */
export class Output {
  ended = false;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #bytes = 0;
  #tailBytes = 0;
  #taken = false;
  readonly #pipe: Socket;

  /** `onChange` is called when the pipe ends or runs away. */
  constructor(pipe: Socket, onChange: () => void) {
    this.#pipe = pipe;
    const onEnd = (): void => {
      this.ended = true;
      onChange();
    };
    pipe.on("end", onEnd).on("error", onEnd);
    pipe.on("data", (chunk: Buffer) => {
      if (!this.#taken) this.#keep(chunk);
      if (this.runaway) onChange();
    });
  }

  get overflowed(): boolean {
    return this.#bytes > MAX_OUTPUT_BYTES;
  }

  get runaway(): boolean {
    return this.#bytes > RUNAWAY_BYTES;
  }

  /** What was kept so far. What comes later is dropped. */
  take(): string {
    this.#taken = true;
    return Buffer.concat([...this.#head.splice(0), ...this.#tail.splice(0)]).toString();
  }

  #keep(chunk: Buffer): void {
    this.#bytes += chunk.length;
    if (!this.overflowed) {
      this.#head.push(chunk);
      return;
    }
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes > TAIL_BYTES) this.#tailBytes -= this.#tail.shift()?.length ?? 0;
  }

  /** A background child that still holds the pipe would die of SIGPIPE once the host is gone, so `cat` takes over. */
  handOver(): void {
    if (this.ended || this.#pipe.destroyed || IS_WINDOWS) return;
    try {
      spawn("cat", {
        cwd: "/",
        env: { PATH: "/usr/bin:/bin" },
        detached: true,
        stdio: [this.#pipe, "ignore", "ignore"],
      })
        .on("error", () => {})
        .unref();
    } catch {
      // The system is out of processes. That must not cost the answer.
    } finally {
      this.#pipe.destroy();
    }
  }
}
