// Which trusted definition an untrusted entry took the place of.
import type { Entry } from "../core/hook.ts";
import { asObject, canonicalJson, type JsonObject } from "../core/json.ts";
import type { HookRecord } from "./records.ts";

/** The records of one file that none of its entries answers to. */
export function vanishedRecords(
  records: readonly HookRecord[],
  present: readonly { entry: Entry; fingerprint: string }[],
): HookRecord[] {
  const known = new Set(records.map(({ fingerprint }) => fingerprint));
  const trusted = present.filter(({ fingerprint }) => known.has(fingerprint));
  const fingerprints = new Set(trusted.map(({ fingerprint }) => fingerprint));
  // On another branch, another trusted version of a hook may stand in its place.
  const standing = new Set(trusted.map(({ entry }) => JSON.stringify([entry.vendorEvent, entry.name, entry.matcher])));
  return records.filter(
    ({ fingerprint, vendorEvent, name, matcher }) =>
      !fingerprints.has(fingerprint) && !standing.has(JSON.stringify([vendorEvent, name, matcher])),
  );
}

function targetOf(written: JsonObject): unknown {
  const { command, url, path, prompt } = asObject(written.handler) ?? {};
  return command ?? url ?? path ?? prompt;
}

/** `vanished` is newest first. Where nothing links the entry to one record, it may replace any of its event. */
export function predecessorsOf(entry: Entry, vanished: readonly HookRecord[]): HookRecord[] {
  const current = vanished.filter(({ retired }) => !retired);
  const sameEvent = ({ vendorEvent }: HookRecord): boolean => vendorEvent === entry.vendorEvent;
  const named = (record: HookRecord): boolean =>
    record.name === entry.name ||
    (targetOf(record.written) !== undefined && targetOf(record.written) === targetOf(entry.written));
  const namesakes = [...current, ...vanished.filter((record) => record.retired && sameEvent(record))].filter(named);
  const closest =
    namesakes.find((record) => sameDefinition(record, entry)) ?? namesakes.find(sameEvent) ?? namesakes[0];
  return closest ? [closest] : current.filter((record) => sameEvent(record) || entry.event === undefined);
}

/** If so, and the fingerprints differ, a script has changed. */
export function sameDefinition(record: HookRecord, entry: Entry): boolean {
  return canonicalJson(record.written) === canonicalJson(entry.written);
}
