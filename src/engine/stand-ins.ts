// A trusted guard whose definition has changed, or whose file is damaged, does not run. Its stand-in still matches its calls.
import { resolve } from "node:path";
import { isDamaged, type SettingsFile } from "../config/settings-file.ts";
import { statOf } from "../core/files.ts";
import { groupBy } from "../core/group-by.ts";
import { type Entry, isHook } from "../core/hook.ts";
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
      successors[0] && isHook(successors[0]) && sameDefinition(record, successors[0])
        ? []
        : standIn(record, file, successors),
    ),
  );
  const lost = isDamaged(file) ? standing.lineage(file.source.file).lost : [];
  return [...replaced, ...lost.flatMap((record) => standIn(record, file, []))];
}

/** The files of trusted hooks that are still there, but that a broken manifest no longer leads to. They count as broken too. */
export function filesBehindManifests(
  files: readonly SettingsFile[],
  standing: Standing,
  projectDir: string,
): SettingsFile[] {
  const manifests = files.filter((file) => file.source.extension !== undefined && isDamaged(file));
  const seen = new Set(files.map(({ source }) => source.file));
  return manifests.flatMap((manifest) =>
    standing.trust.hookRecords().flatMap((record) => {
      const file = resolve(projectDir, record.file);
      if (record.dialect !== manifest.dialect || seen.has(file) || !statOf(file)) return [];
      seen.add(file);
      return { ...manifest, source: { ...manifest.source, file }, entries: [] };
    }),
  );
}
