import type { Diagnostic } from "../core/diagnostic.ts";
import type { Hooks } from "../engine/api.ts";
import { hookIdOf } from "../journal/entry.ts";
import type { JournalEntry } from "../journal/format.ts";
import { readJournal } from "../journal/read.ts";
import { type Statistics, statisticsByHook } from "../journal/statistics.ts";
import { type HookSummary, summaryOf } from "./summary.ts";

const RECENT_RUNS: number = 5;

export interface PanelHook extends HookSummary {
  /** Over the runs that the journal still holds. Absent if there are none. */
  statistics?: Statistics;
}

export interface Panel {
  projectDir: string;
  hooks: PanelHook[];
  /** Oldest first. */
  recent: JournalEntry[];
  diagnostics: Diagnostic[];
}

/** Every hook with its state and statistics, and the latest runs. Runs nothing. */
export function readPanel(hooks: Hooks): Panel {
  const inspection = hooks.inspect();
  const entries = readJournal(hooks);
  const statistics = statisticsByHook(entries);
  return {
    projectDir: hooks.projectDir,
    hooks: inspection.hooks.map((hook) => ({ ...summaryOf(hook), statistics: statistics.get(hookIdOf(hook.entry)) })),
    recent: entries.slice(-RECENT_RUNS),
    diagnostics: inspection.diagnostics,
  };
}
