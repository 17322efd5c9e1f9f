import { locateField } from "../config/locate.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { groupBy } from "../core/group-by.ts";
import { type Entry, isHook } from "../core/hook.ts";
import { asObject, asText } from "../core/json.ts";
import { protocolOf } from "../dialects/index.ts";
import type { HookInfo, Inspection } from "./api.ts";
import type { Catalog } from "./catalog.ts";
import { duplicatesAmong } from "./duplicates.ts";
import { candidateFor, matcherOf } from "./hook-index.ts";
import { conditionOf } from "./select.ts";
import type { Standing, Status } from "./standing.ts";

function infoOf(entry: Entry, status: Status, standing: Standing): Omit<HookInfo, "index"> {
  const { syntax } = protocolOf(entry);
  const type = isHook(entry)
    ? entry.handler.type
    : (asText(asObject(entry.written.handler)?.type) ?? syntax.defaultType ?? "unknown");
  const timeoutMs = isHook(entry) ? entry.timeoutMs : syntax.defaultTimeoutMs(type, entry.event);
  const { name, dialect, scope } = entry;
  return {
    name,
    event: entry.event ?? entry.vendorEvent,
    dialect,
    scope,
    type,
    timeoutMs,
    ...status,
    entry,
    policy: standing.policies.of(entry),
  };
}

/** Duplicates are found after matching, so only those that always match together can be told in advance. */
function markDuplicates(hooks: HookInfo[]): void {
  const active = hooks.filter(({ status }) => status === "active");
  const groups = groupBy(active, ({ event, entry }) =>
    JSON.stringify([event, entry.matcher?.trim().replace(/^\*$/, "") ?? "", entry.condition]),
  );
  for (const group of groups.values()) {
    const copies = duplicatesAmong(
      group.flatMap(({ entry, policy }) => (isHook(entry) ? { hook: entry, policy } : [])),
    );
    for (const info of group) {
      const kept = isHook(info.entry) && copies.get(info.entry);
      if (kept)
        Object.assign(info, { status: "duplicate", why: `it is a duplicate of the hook at ${kept.file}:${kept.line}` });
    }
  }
}

function selectorProblems(entry: Entry): Diagnostic[] {
  if (!isHook(entry)) return [];
  const candidate = candidateFor(entry, entry.event);
  const [matcher, condition] = [matcherOf(candidate).problem, conditionOf(entry, candidate.protocol)?.problem];
  const problems: Diagnostic[] = [];
  if (matcher)
    problems.push({
      severity: "warning",
      code: "bad-matcher",
      message: `The matcher "${entry.matcher}" ${matcher}.`,
      ...locateField(entry, "matcher"),
    });
  if (condition)
    problems.push({ severity: "warning", code: "bad-condition", message: condition, ...locateField(entry, "if") });
  return problems;
}

export function loadDiagnostics({ found, files, entries }: Catalog): Diagnostic[] {
  const all = [
    ...found.alarms,
    ...files.flatMap(({ diagnostics }) => diagnostics),
    ...entries.flatMap(selectorProblems),
  ];
  return [...new Map(all.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}

function untrustedOptions({ files }: Catalog, standing: Standing): Diagnostic[] {
  const message =
    'The options in this file do not count until they are trusted. Review them, then run "hookrail trust-project".';
  return files
    .filter((file) => !file.broken && !standing.optionsTrusted(file))
    .map(({ source }) => ({
      severity: "warning",
      code: "untrusted-options",
      message,
      file: source.file,
      line: 1,
      column: 1,
    }));
}

export function inspect(catalog: Catalog, diagnostics: readonly Diagnostic[]): Inspection {
  const standing = catalog.standing();
  const listed = catalog.entries.map((entry) => infoOf(entry, standing.of(entry), standing));
  // The trusted guards of a broken file are listed too, so that they can be seen and disabled.
  const lost = catalog.standIns().flatMap(({ entry, standIn }) => {
    const off = standing.whyOff(entry);
    const why = off ?? "its file is broken, so the calls that it guards need a person's consent";
    return standIn?.successors.length
      ? []
      : infoOf(
          entry,
          { status: off ? "disabled" : "modified", fingerprint: standIn?.fingerprint ?? "", why },
          standing,
        );
  });
  const hooks = [...listed, ...lost].map((info, at): HookInfo => ({ index: at + 1, ...info }));
  markDuplicates(hooks);
  const files = catalog.files.map(({ source }) => source.file);
  return {
    hooks,
    diagnostics: [...diagnostics, ...untrustedOptions(catalog, standing)],
    files,
    enableUI: standing.policies.enableUI,
  };
}
