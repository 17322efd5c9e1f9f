// The host's end of the channel to a worker.
import { readSync } from "node:fs";
import type { Socket } from "node:net";
import { codeOf } from "../../core/errors.ts";
import { MAX_OUTPUT_BYTES } from "../../core/limits.ts";
import { type LineSplitter, splitLines } from "../../core/lines.ts";
import { sendText } from "./send-text.ts";

const BUFFER: Buffer = Buffer.allocUnsafe(16 * 1024);

export class WorkerChannel {
  /** Whether the worker is known to have died before it took in the last line that it was sent. */
  unread: boolean = false;
  readonly #socket: Socket;
  readonly #lines: LineSplitter;

  constructor(socket: Socket, onLine: (line: string) => void, onTooLong: () => void) {
    this.#socket = socket;
    this.#lines = splitLines(MAX_OUTPUT_BYTES, onLine, onTooLong);
    socket.on("data", this.#lines.push).unref();
    socket.on("error", (error) => {
      this.unread = codeOf(error) === "EPIPE" || codeOf(error) === "ECONNRESET";
    });
  }

  /** Node has no public way to the descriptor, which does not block. Without it, the stream does all the work. */
  get #fd(): number | undefined {
    const fd = (this.#socket as { _handle?: { fd?: number } | null })._handle?.fd ?? -1;
    return process.platform === "linux" && fd >= 0 ? fd : undefined;
  }

  /** The other end ignores an empty line. */
  send(line: string): void {
    sendText(this.#socket, this.#fd, `${line}\n`);
  }

  /** Takes in what has arrived, ahead of the event loop. False if there is no point in trying again. */
  poll(): boolean {
    const fd = this.#fd;
    if (fd === undefined || this.#socket.readableLength > 0) return false;
    let length: number;
    try {
      length = readSync(fd, BUFFER);
    } catch (error) {
      // The system reports a reset only once.
      if (codeOf(error) !== "EAGAIN") this.#socket.destroy(error as Error);
      return !this.#socket.destroyed;
    }
    this.#lines.push(BUFFER.subarray(0, length));
    return length > 0;
  }

  end(): void {
    this.#socket.end();
  }
}
