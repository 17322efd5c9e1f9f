import { isAbsolute } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { groupBy } from "../../core/group-by.ts";
import type { JournalEntry } from "../../journal/format.ts";
import type { Statistics } from "../../journal/statistics.ts";
import type { Panel, PanelHook } from "../panel.ts";
import type { Page } from "./page.ts";
import { bold, dim, styled, type Text } from "./spans.ts";
import { type Column, headingsOf, type TableRow } from "./table.ts";
import {
  clock,
  counted,
  dotted,
  duration,
  fromHome,
  originOf,
  type Place,
  resultText,
  sentence,
  shortPath,
  statusText,
} from "./words.ts";

const NO_HOOKS: string = 'No hooks are configured. "hookrail init" writes a first settings file.';

const HOOK_COLUMNS: readonly Column[] = [
  { title: "#", right: true },
  { title: "HOOK", shrinksTo: 12 },
  { title: "STATE" },
  ...["RUNS", "BLOCKED", "FAILED", "P50", "P95"].map((title) => ({ title, right: true })),
];
const RUN_COLUMNS: readonly Column[] = [{}, { shrinksTo: 12 }, {}, { right: true }, { shrinksTo: 8 }];

function figuresOf(statistics: Statistics | undefined): Text[] {
  if (!statistics) return [dim("0")];
  const { runs, blocked, failed, p50Ms, p95Ms } = statistics;
  return [`${runs}`, `${blocked}`, failed > 0 ? styled("red", `${failed}`) : "0", duration(p50Ms), duration(p95Ms)];
}

function hookRow(hook: PanelHook): TableRow {
  return {
    cells: [dim(`${hook.index}`), hook.name, statusText(hook.status), ...figuresOf(hook.statistics)],
    notes: [originOf(hook), hook.why && styled("yellow", sentence(hook.why))],
  };
}

function runRow(run: JournalEntry, place: Place): TableRow {
  const subject = run.subject ?? run.tool ?? run.event;
  const shown = isAbsolute(subject) && !subject.includes(" ") ? shortPath(subject, place) : subject;
  return { cells: [dim(clock(run.time)), run.name, resultText(run), duration(run.ms), dim(shown)] };
}

/** Errors in full, as each may be a guard that is not running. Warnings by number. */
export function showProblems(page: Page, diagnostics: readonly Diagnostic[], place: Place): void {
  if (diagnostics.length === 0) return;
  page.gap();
  for (const { severity, file, line, message } of diagnostics) {
    if (severity === "error") page.line([styled("red", "error "), `${shortPath(file, place)}:${line} ${message}`]);
  }
  page.line(styled("yellow", `${counted(diagnostics.length, "problem")} in the settings. "hookrail check" explains.`));
}

export function showPanel(page: Page, panel: Panel, place: Place): void {
  const states = [...groupBy(panel.hooks, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`);
  page.line(dotted([bold(`Hooks in ${fromHome(panel.projectDir, place.env)}`), states.join(", ")]));
  page.gap();
  if (panel.hooks.length === 0) page.line(NO_HOOKS);
  else {
    const rows = panel.hooks.map((hook) => ({ ...hookRow(hook), event: hook.event }));
    const add = page.columns(HOOK_COLUMNS, rows);
    add(headingsOf(HOOK_COLUMNS));
    for (const [event, group] of groupBy(rows, (row) => row.event)) {
      page.line(bold(event));
      for (const row of group) add(row);
      page.gap();
    }
  }
  if (panel.recent.length > 0) {
    page.gap();
    page.line(bold("Recent runs"));
    page.table(
      RUN_COLUMNS,
      panel.recent.map((run) => runRow(run, place)),
    );
  }
  showProblems(page, panel.diagnostics, place);
}
