import { groupBy } from "../core/group-by.ts";
import type { JournalEntry } from "./format.ts";

export interface Statistics {
  runs: number;
  /** Runs that answered deny, ask, retry or stop. */
  blocked: number;
  failed: number;
  p50Ms: number;
  p95Ms: number;
}

function blocks({ decision }: JournalEntry): boolean {
  return decision !== "continue" && decision !== "allow";
}

/** By nearest rank, so the result is always a time that was measured. */
function percentile(sorted: Float64Array, percent: number): number {
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0;
}

export function statisticsOf(entries: readonly JournalEntry[]): Statistics {
  const times = Float64Array.from(entries, ({ ms }) => ms).sort();
  return {
    runs: entries.length,
    blocked: entries.filter(blocks).length,
    failed: entries.filter(({ outcome }) => outcome !== "ok").length,
    p50Ms: percentile(times, 50),
    p95Ms: percentile(times, 95),
  };
}

export function statisticsByHook(entries: readonly JournalEntry[]): Map<string, Statistics> {
  const groups = groupBy(entries, ({ hookId }) => hookId);
  return new Map([...groups].map(([hookId, group]) => [hookId, statisticsOf(group)]));
}
