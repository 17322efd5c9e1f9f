import { UsageError } from "../../core/errors.ts";
import type { JournalEntry } from "../../journal/format.ts";
import { browseHooks } from "../browser/index.ts";
import { type LogQuery, type Logs, readLogs } from "../logs.ts";
import { readPanel } from "../panel.ts";
import { isQuit, readKeys, terminalOf } from "../terminal.ts";
import { showPanel } from "../view/panel.ts";
import { showLogEntry } from "../view/runs.ts";
import { dim } from "../view/spans.ts";
import type { Invocation, Report } from "./command.ts";

export function panel({ hooks }: Invocation): Report {
  const data = readPanel(hooks);
  return { data, show: (page) => showPanel(page, data, hooks) };
}

/** With nobody at a terminal it is the panel, and reloads nothing. */
export async function browse(call: Invocation): Promise<Report | undefined> {
  const terminal = terminalOf(call);
  if (!terminal || call.flags.json) return panel(call);
  await browseHooks(call.hooks, terminal, call.signal);
  return undefined;
}

/** A lone number is a count. Before a count it is a hook's number. */
function queryOf([first, second]: readonly string[]): LogQuery {
  const isCount = (word: string | undefined): boolean => /^\d{1,5}$/.test(word ?? "");
  if (second === undefined) return isCount(first) ? { count: Number(first) } : { hook: first };
  if (isCount(second)) return { hook: first, count: Number(second) };
  if (isCount(first)) return { hook: second, count: Number(first) };
  throw new UsageError(`"${second}" is not a number of runs. Quote a name that has spaces in it.`);
}

async function follow(call: Invocation, { runs, follow: later }: Logs): Promise<void> {
  const terminal = terminalOf(call);
  if (!call.output || !(terminal || call.signal)) {
    throw new UsageError("--follow needs a terminal here. `hookrail logs --follow` works without one.");
  }
  const print = (run: JournalEntry): void => call.print({ data: run, show: (page) => showLogEntry(page, run) });
  runs.forEach(print);
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, call.signal ?? left.signal]);
  if (terminal) {
    if (!call.flags.json) call.print({ data: null, show: (page) => page.line(dim("Waiting for runs. q stops.")) });
    void readKeys(terminal, (key) => (isQuit(key) ? "done" : "more"), signal).then(() => left.abort());
  }
  try {
    for await (const run of later(signal)) print(run);
  } finally {
    left.abort();
  }
}

export async function logs(call: Invocation): Promise<Report | undefined> {
  const query = queryOf(call.args);
  const found = readLogs(call.hooks, query);
  if (call.flags.follow) {
    await follow(call, found);
    return undefined;
  }
  return {
    data: { runs: found.runs },
    show(page) {
      if (found.runs.length === 0 && query.count !== 0) page.line("No runs are recorded yet.");
      for (const run of found.runs) showLogEntry(page, run);
    },
  };
}
