// Runs: past ones from the journal, and mock ones from `test` and `dry-run`.
import type { Answer } from "../../core/answer.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { JournalEntry } from "../../journal/format.ts";
import type { DryRun } from "../dry-run.ts";
import type { HookTest, Transcript } from "../test-hook.ts";
import type { Page } from "./page.ts";
import { bold, dim, styled } from "./spans.ts";
import { clock, counted, decisionText, dotted, duration, originOf, resultText, sentence } from "./words.ts";

const LONGEST_SHOWN: number = 20_000;

export function showLogEntry(page: Page, run: JournalEntry): void {
  const exit = run.exitCode !== undefined && `exit ${run.exitCode}`;
  const mock = run.session.startsWith("mock-") && dim("mock input");
  page.line([dim(`${clock(run.time)} `), dotted([bold(run.name), resultText(run), exit, duration(run.ms)])]);
  page.field("on", dotted([run.event, run.tool, run.subject, mock]));
  page.field("failure", run.failure);
  if (run.reason !== run.stderr?.trim()) page.quote("reason", run.reason);
  page.quote("stdout", run.stdout);
  page.quote("stderr", run.stderr);
}

function showStream(page: Page, label: string, text: string | undefined): void {
  page.quote(label, text?.slice(0, LONGEST_SHOWN));
  if (text === "") page.field(label, dim("(empty)"));
  const left = (text?.length ?? 0) - LONGEST_SHOWN;
  if (left > 0) page.field("", dim(`and ${counted(left, "more character")}, which --json shows`));
}

function showEffects(page: Page, { toolConfig, tailToolCall, clearContext }: Answer | Verdict): void {
  page.quote("tools", JSON.stringify(toolConfig));
  page.quote("tail call", JSON.stringify(tailToolCall));
  page.field("context", clearContext && "is cleared");
}

function showTranscript(page: Page, { stdout, stderr, exitCode, ms, answer }: Transcript): void {
  showStream(page, "stdout", stdout);
  showStream(page, "stderr", stderr);
  page.field("ended", exitCode === undefined ? `after ${duration(ms)}` : `exit ${exitCode}, after ${duration(ms)}`);
  const { failure } = answer;
  page.field("read as", failure ? styled("red", `a failure: it ${failure.message}`) : decisionText(answer.decision));
  for (const ignored of answer.ignored ?? []) page.field("no effect", styled("yellow", `It ${ignored}`));
}

function showVerdict(page: Page, verdict: Verdict, runs: readonly Transcript[]): void {
  page.gap();
  page.line([bold("Verdict: "), decisionText(verdict.decision)]);
  showStream(page, "reason", verdict.reason);
  for (const text of verdict.context) showStream(page, "to model", text);
  for (const text of verdict.messages) showStream(page, "to user", text);
  const rewritten = new Set(runs.flatMap(({ answer }) => Object.keys(answer.rewrites ?? {})));
  const changes = Object.entries(verdict.input).filter(([field]) => rewritten.has(field));
  if (changes.length > 0) showStream(page, "rewritten", JSON.stringify(Object.fromEntries(changes)));
  showEffects(page, verdict);
  for (const { message } of verdict.warnings) page.field("warning", styled("yellow", message));
}

export function showHookTest(page: Page, { hook, passedBy, run, verdict }: HookTest): void {
  page.line(dotted([bold(hook.name), hook.event]));
  page.field("hook", originOf(hook));
  page.field("note", passedBy && styled("yellow", `A real firing would not run it: ${passedBy}.`));
  showStream(page, "stdin", run.stdin);
  showTranscript(page, run);
  showVerdict(page, verdict, [run]);
}

export function showDryRun(page: Page, { event, input, plan, execution }: DryRun): void {
  const running = plan.filter(({ runs }) => runs).length;
  page.line(dotted([bold(event), `${running} of ${counted(plan.length, "hook")} would run`]));
  showStream(page, "input", JSON.stringify(input));
  page.gap();
  page.table(
    [{ right: true }, {}, { shrinksTo: 12 }, {}],
    plan.map(({ hook, runs, why }) => ({
      cells: [
        dim(`${hook.index}`),
        runs ? styled("green", "run") : dim("skip"),
        hook.name,
        dim(`${hook.dialect} ${hook.scope}`),
      ],
      notes: [dim(sentence(why))],
    })),
  );
  for (const run of execution?.runs ?? []) {
    page.gap();
    page.line(["Ran ", bold(run.name)]);
    showTranscript(page, run);
  }
  page.gap();
  if (execution) showVerdict(page, execution.verdict, execution.runs);
  else page.line(dim("Nothing was run. --execute runs the plan."));
}
