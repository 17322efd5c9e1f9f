import { UsageError } from "../core/errors.ts";
import type { Hooks } from "../engine/api.ts";
import { hookIdOf } from "../journal/entry.ts";
import type { JournalEntry } from "../journal/format.ts";
import { JournalReader } from "../journal/read.ts";
import { findHooks } from "./find-hooks.ts";

const DEFAULT_COUNT: number = 10;

export interface LogQuery {
  /** An index, fingerprint or name. The name of a hook that has since been removed works too. */
  hook?: string;
  /** Default: 10. */
  count?: number;
}

export interface Logs {
  /** The latest runs, oldest first. */
  runs: JournalEntry[];
  /** Yields the runs that come after these, from any process, until the signal aborts. */
  follow(signal?: AbortSignal): AsyncGenerator<JournalEntry>;
}

function filterFor(hooks: Hooks, selector: string, past: readonly JournalEntry[]): (run: JournalEntry) => boolean {
  const named = (run: JournalEntry): boolean => run.name === selector;
  try {
    const ids = new Set(findHooks(hooks.inspect(), selector).map(({ entry }) => hookIdOf(entry)));
    return (run) => ids.has(run.hookId) || named(run);
  } catch (error) {
    if (error instanceof UsageError && past.some(named)) return named;
    throw error;
  }
}

export function readLogs(hooks: Hooks, { hook, count = DEFAULT_COUNT }: LogQuery = {}): Logs {
  const reader = new JournalReader(hooks);
  const past = reader.read();
  const wanted = hook === undefined ? (): boolean => true : filterFor(hooks, hook, past);
  return {
    runs: count > 0 ? past.filter(wanted).slice(-count) : [],
    async *follow(signal?: AbortSignal): AsyncGenerator<JournalEntry> {
      for await (const runs of reader.follow(signal)) yield* runs.filter(wanted);
    },
  };
}
