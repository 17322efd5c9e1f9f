// The named pipes through which a resident answers. Each serves one call. They are made ahead, because a client that
// made its own would spend a millisecond on it.
import { execFile } from "node:child_process";
import { closeSync, constants, openSync, readFileSync, rmSync, statSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

const BATCH: number = 24;
const ABANDONED_AFTER_MS: number = 60_000;

export interface Caller {
  /** The request, as the client saved it. */
  saved: Buffer;
  /** A write fails once the client has gone. */
  pipe: Socket;
}

export async function makePipes(paths: readonly string[]): Promise<void> {
  await promisify(execFile)("mkfifo", ["-m", "600", ...paths]);
}

/** While a pipe is held like this, its readers do not see its end. */
export function holdOpen(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
}

export class Slots {
  readonly #dir: string;
  /** By name, the descriptor that holds each unused pipe open. */
  readonly #unused: Map<string, number> = new Map();
  #made: number = 0;
  #filling: boolean = false;

  constructor(dir: string) {
    this.#dir = dir;
  }

  async fill(): Promise<void> {
    if (this.#filling || this.#unused.size >= BATCH) return;
    this.#filling = true;
    // Clients try them in order of name, so they meet the new ones last.
    const names = Array.from({ length: BATCH }, () => `${String(this.#made++).padStart(9, "0")}.pipe`);
    await makePipes(names.map((name) => join(this.#dir, name)));
    for (const name of names) this.#unused.set(name, holdOpen(join(this.#dir, name)));
    this.#filling = false;
  }

  /** Undefined if the client has stopped waiting, in which case it answers the call by other means. */
  take(name: string): Caller | undefined {
    if (!this.#unused.has(name)) return undefined;
    const path = join(this.#dir, name);
    let fd: number | undefined;
    try {
      const saved = readFileSync(`${path}.request`);
      fd = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
      this.#drop(name);
      writeSync(fd, "\n");
      return { saved, pipe: new Socket({ fd, readable: false }) };
    } catch {
      if (fd !== undefined) closeSync(fd);
      this.#drop(name);
      return undefined;
    }
  }

  /** Frees the slots of clients that were killed before they rang. */
  sweep(): void {
    for (const name of this.#unused.keys()) {
      const request = statSync(join(this.#dir, `${name}.request`), { throwIfNoEntry: false });
      if (request && Date.now() - request.mtimeMs > ABANDONED_AFTER_MS) this.#drop(name);
    }
  }

  #drop(name: string): void {
    const held = this.#unused.get(name);
    if (held === undefined) return;
    this.#unused.delete(name);
    closeSync(held);
    // The pipe goes first: whoever then creates the request file again finds no pipe beside it.
    for (const file of [name, `${name}.request`]) rmSync(join(this.#dir, file), { force: true });
  }
}
