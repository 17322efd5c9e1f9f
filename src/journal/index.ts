import { groupBy } from "../core/group-by.ts";
import type { Environment } from "../core/places.ts";
import type { RunRecord } from "../core/run-record.ts";
import { entryMaker } from "./entry.ts";
import { appendLines } from "./write.ts";

export interface Journal {
  /** Only queues the run. It is written a moment later, or as the process exits. */
  record(run: RunRecord): void;
  /** Writes what is queued. Never rejects. */
  close(): Promise<void>;
}

// Long enough for a verdict to be delivered first, and for a burst to share one write.
const WRITE_DELAY_MS: number = 100;

// One queue, timer and exit listener serve every journal of the process.
const queued: Map<Environment, RunRecord[]> = new Map();
let timer: NodeJS.Timeout | undefined;

function writeRuns(runs: readonly RunRecord[], env: Environment): void {
  const entryOf = entryMaker(env);
  for (const [projectDir, group] of groupBy(runs, (run) => run.projectDir)) {
    const lines = group.map((run) => JSON.stringify(entryOf(run)));
    appendLines(lines, projectDir, env);
  }
}

/** Writes what this process has queued. Synchronous, because nothing else completes in an exit listener. */
export function flush(): void {
  for (const [env, runs] of queued) {
    try {
      writeRuns(runs, env);
    } catch {
      // A full or read-only disk costs these records, and must cost the host nothing.
    }
  }
  queued.clear();
}

function scheduleFlush(): void {
  if (!timer) process.on("exit", flush);
  timer = timer?.refresh() ?? setTimeout(flush, WRITE_DELAY_MS).unref();
}

export function openJournal(env: Environment): Journal {
  return {
    record(run: RunRecord): void {
      if (queued.size === 0) scheduleFlush();
      const runs = queued.get(env);
      if (runs) runs.push(run);
      else queued.set(env, [run]);
    },
    close: async (): Promise<void> => flush(),
  };
}
