import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { MAX_OUTPUT_BYTES } from "../core/limits.ts";
import { IS_WINDOWS } from "./groups.ts";

/** What a child writes to one of its pipes, up to the cap. */
export class Output {
  ended = false;
  overflowed = false;
  #chunks: Buffer[] = [];
  #bytes = 0;
  readonly #pipe: Socket;

  /** `onChange` is called when the pipe ends or overflows. */
  constructor(pipe: Socket, onChange: () => void) {
    this.#pipe = pipe;
    const onEnd = (): void => {
      this.ended = true;
      onChange();
    };
    pipe.on("end", onEnd).on("error", onEnd);
    pipe.on("data", (chunk: Buffer) => {
      if (this.#bytes < MAX_OUTPUT_BYTES) this.#chunks.push(chunk);
      this.#bytes += chunk.length;
      if (this.#bytes <= MAX_OUTPUT_BYTES || this.overflowed) return;
      this.overflowed = true;
      onChange();
    });
  }

  /** Everything so far. What comes later is dropped. */
  take(): string {
    const text = Buffer.concat(this.#chunks, Math.min(this.#bytes, MAX_OUTPUT_BYTES)).toString();
    this.#chunks = [];
    this.#bytes = MAX_OUTPUT_BYTES;
    return text;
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
