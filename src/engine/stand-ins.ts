// A trusted guard whose definition has changed, or whose file is damaged, does not run. Its stand-in still matches its calls.
import { isDamaged, type SettingsFile } from "../config/settings-file.ts";
import { groupBy } from "../core/group-by.ts";
import type { Entry } from "../core/hook.ts";
import { PROTOCOLS } from "../dialects/index.ts";
import { sameDefinition } from "../trust/lineage.ts";
import type { HookRecord } from "../trust/records.ts";
import { type Candidate, candidateFor } from "./hook-index.ts";
import type { Standing } from "./standing.ts";

function standIn(record: HookRecord, { source, dialect }: SettingsFile, successors: readonly Entry[]): Candidate[] {
  if (record.event !== "BeforeTool" || !PROTOCOLS.has(record.protocol)) return [];
  const { name, named, protocol, vendorEvent, matcher, written, owner, condition, fingerprint } = record;
  const place = {
    file: source.file,
    line: 1,
    column: 1,
    dialect,
    scope: source.scope,
    extension: source.extension,
    fromProject: true,
    paths: {},
  };
  const entry: Entry = {
    ...place,
    name,
    named,
    protocol,
    vendorEvent,
    event: "BeforeTool",
    matcher,
    condition,
    written,
    owner,
  };
  return [{ ...candidateFor(entry, "BeforeTool"), standIn: { successors, fingerprint } }];
}

export function standInsFor(file: SettingsFile, standing: Standing): Candidate[] {
  const edited = file.entries.filter((entry) => !standing.isTrusted(entry));
  const replaced = [...groupBy(edited, (entry) => standing.predecessors(entry))].flatMap(([records, successors]) =>
    // Where only a script has changed, the entry itself still matches the same calls.
    records.flatMap((record) =>
      successors[0] && sameDefinition(record, successors[0]) ? [] : standIn(record, file, successors),
    ),
  );
  const lost = isDamaged(file) ? standing.lineage(file.source.file).lost : [];
  return [...replaced, ...lost.flatMap((record) => standIn(record, file, []))];
}
