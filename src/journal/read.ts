import { readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../core/errors.ts";
import type { Environment } from "../core/places.ts";
import { type JournalEntry, parseEntry } from "./format.ts";
import { flush } from "./index.ts";
import { journalDir, keyOf, listSegments } from "./segments.ts";

const POLL_MS: number = 200;

export interface JournalPlace {
  env: Environment;
  /** Absent: every project. */
  projectDir?: string;
}

/** Up to the last newline, as a writer may be at work on the rest. A file that was pruned meanwhile is empty. */
function wholeLines(path: string): Buffer {
  try {
    const bytes = readFileSync(path);
    return bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
}

function entriesIn(bytes: Buffer): JournalEntry[] {
  return bytes
    .toString()
    .split("\n")
    .flatMap((line) => parseEntry(line) ?? []);
}

// Processes write in batches, so the order of lines is only roughly that of time.
function byTime(a: JournalEntry, b: JournalEntry): number {
  return a.time < b.time ? -1 : Number(a.time > b.time);
}

/** How many bytes of each file have been read. */
export type Offsets = Readonly<Record<string, number>>;

/** Reads the journal, and remembers how far it got. */
export class JournalReader {
  readonly #dir: string;
  readonly #project: string | undefined;
  #offsets: Offsets;

  constructor({ env, projectDir }: JournalPlace, offsets: Offsets = {}) {
    this.#offsets = offsets;
    this.#dir = journalDir(env);
    this.#project = projectDir && keyOf(projectDir);
  }

  get offsets(): Offsets {
    return this.#offsets;
  }

  /** The runs written since the last call, oldest first. */
  read(): JournalEntry[] {
    flush();
    const offsets: Record<string, number> = {};
    const entries = listSegments(this.#dir, this.#project).flatMap(({ path }) => {
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      const known = this.#offsets[path] ?? 0;
      // A file that has shrunk was deleted and begun again.
      const from = size < known ? 0 : known;
      const bytes = size === from ? Buffer.alloc(0) : wholeLines(path).subarray(from);
      offsets[path] = from + bytes.length;
      return entriesIn(bytes);
    });
    this.#offsets = offsets;
    return entries.sort(byTime);
  }

  /** Yields the unread runs in batches, as they are written, until the signal aborts. */
  async *follow(signal?: AbortSignal): AsyncGenerator<JournalEntry[]> {
    while (!signal?.aborted) {
      const entries = this.read();
      if (entries.length > 0) yield entries;
      await sleep(POLL_MS, undefined, { signal }).catch(() => {});
    }
  }
}

/** Every run that is still kept, oldest first. */
export function readJournal(place: JournalPlace): JournalEntry[] {
  return new JournalReader(place).read();
}
