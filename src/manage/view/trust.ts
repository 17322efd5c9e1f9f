// What a person reads before they trust. Nothing in it is cut.
import { structuredPatch } from "diff";
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import { MASK } from "../../core/secrets.ts";
import { MISSING } from "../../trust/file-digest.ts";
import type { CoveredFile, HookRecord } from "../../trust/records.ts";
import { summaryOf } from "../summary.ts";
import type { PendingHook, PendingOptions, TrustReport } from "../trust.ts";
import { showDefinition } from "./definition.ts";
import type { Page } from "./page.ts";
import { bold, dim, type Style, styled } from "./spans.ts";
import { aliasTag, counted, dotted, type Place, sentence, shortFingerprint, shortPath } from "./words.ts";

const DIFF_STYLES: Readonly<Record<string, Style>> = { "+": "green", "-": "red", "@": "dim" };
// Finding a longer way from one text to the other takes seconds, and reads no better than the new text.
const MOST_EDITS: number = 1000;

function diffOf(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) return `@ rewritten\n${after.trimEnd().replace(/(^|\n)/g, "$1+")}`;
  return patch.hunks
    .flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines.filter((line) => !line.startsWith("\\"))])
    .join("\n");
}

function showDiff(page: Page, label: string, diff: string): void {
  page.quote(label, diff, (line) => DIFF_STYLES[line.charAt(0)]);
}

/** One `key: value` line for each value, so that a changed one shows as a changed line. */
function flattened(value: JsonObject): string[] {
  const { handler, ...rest } = value;
  return Object.entries({ ...rest, ...(typeof handler === "object" ? handler : { handler }) })
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}: ${canonicalJson(item)}`);
}

function showChanges(page: Page, before: JsonObject, after: JsonObject): void {
  const [old, now] = [new Set(flattened(before)), new Set(flattened(after))];
  const only = (lines: Set<string>, others: Set<string>, mark: string): string[] =>
    [...lines].filter((line) => !others.has(line)).map((line) => `${mark} ${line}`);
  showDiff(page, "changes", [...only(old, now, "-"), ...only(now, old, "+")].join("\n"));
}

function showFile(page: Page, { path, digest, text }: CoveredFile, earlier: readonly CoveredFile[] | undefined): void {
  const old = earlier?.find((file) => file.path === path);
  const changed = earlier !== undefined && old?.digest !== digest;
  const state = digest === MISSING ? "missing" : changed && (old ? "changed" : "new");
  const size = text !== undefined && dim(counted(text.trimEnd().split("\n").length, "line"));
  page.field("file", dotted([path, size, state && styled("yellow", state)]));
  if (!changed || digest === MISSING) return;
  const diff = text === undefined ? "" : diffOf(old?.text ?? "", text);
  showDiff(page, "", diff);
  if (diff === "") page.field("", styled("yellow", "The change cannot be shown here. Read the file."));
  else if (text?.includes(MASK))
    page.field("", styled("yellow", "What looks like a secret is masked. Read the file too."));
}

function showHook(page: Page, { hook, record, previous }: PendingHook, place: Place): void {
  const { entry } = hook;
  page.gap();
  // A hook without a name goes by its command, which follows in full.
  page.line([
    previous ? styled("yellow", "Changed hook") : styled("green", "New hook"),
    entry.named && [" ", bold(hook.name)],
  ]);
  page.field("event", dotted([hook.event, aliasTag(summaryOf(hook))]));
  showDefinition(page, entry);
  page.field(
    "from",
    dotted([`${shortPath(entry.file, place)}:${entry.line}`, dim(shortFingerprint(hook.fingerprint))]),
  );
  page.field("skipped", hook.status === "skipped" && sentence(hook.why));
  if (previous) showChanges(page, previous.written, record.written);
  for (const file of record.files) showFile(page, file, previous?.files);
}

function showRemoved(page: Page, { name, event, matcher, file }: HookRecord): void {
  page.gap();
  page.line([styled("red", "Removed hook "), bold(name)]);
  page.field("event", event);
  page.field("matcher", matcher);
  page.field("was in", file);
}

function showOptions(page: Page, { file, options, previous, effects }: PendingOptions, place: Place): void {
  page.gap();
  page.line([
    previous ? styled("yellow", "Changed options ") : styled("green", "New options "),
    "in ",
    bold(shortPath(file, place)),
  ]);
  page.quote("sets", flattened(options).join("\n"));
  if (previous) showChanges(page, previous, options);
  for (const effect of effects) page.field("effect", styled("yellow", `This ${effect}.`));
}

export function showPending(page: Page, report: TrustReport, place: Place): void {
  for (const hook of report.hooks) showHook(page, hook, place);
  for (const record of report.removed) showRemoved(page, record);
  for (const options of report.options) showOptions(page, options, place);
  page.gap();
  for (const { file, line, message } of report.problems) {
    page.line([styled("red", "Not trusted: "), `${shortPath(file, place)}:${line} ${message}`]);
  }
}
