// Which trusted definitions an untrusted entry has taken the place of.
import { groupBy } from "../core/group-by.ts";
import type { Entry } from "../core/hook.ts";
import { asObject, asText, canonicalJson } from "../core/json.ts";
import type { HookRecord } from "./records.ts";

type Definition = Pick<Entry, "name" | "vendorEvent" | "matcher" | "condition" | "owner" | "written">;

const definitionKey = ({ written, owner }: Definition): string => canonicalJson([written, owner]);
const eventAndName = ({ vendorEvent, name }: Definition): string => `${vendorEvent} ${name}`;
const coverageKey = (hook: Definition): string => JSON.stringify([eventAndName(hook), hook.matcher, hook.condition]);

/** What it runs: its command, URL, path or prompt. */
export function targetOf({ written, name }: Definition): string {
  const { command, url, path, prompt } = asObject(written.handler) ?? {};
  return asText(command ?? url ?? path ?? prompt) ?? name;
}

/** If so, and the fingerprints differ, a script has changed. */
export function sameDefinition(a: Definition, b: Definition): boolean {
  return definitionKey(a) === definitionKey(b);
}

/** One file's trusted definitions that none of its entries answers to any more. */
export class Lineage {
  /** Those that still stand guard, and have no other trusted version in their place. */
  readonly lost: readonly HookRecord[];
  readonly #links: readonly [keyOf: (hook: Definition) => string, records: Map<string, HookRecord[]>][];

  /** `records` are newest first. */
  constructor(records: readonly HookRecord[], present: ReadonlySet<string>) {
    const vanished = records.filter(({ fingerprint }) => !present.has(fingerprint));
    const current = vanished.filter(({ retired }) => !retired);
    const covered = new Set(records.filter(({ fingerprint }) => present.has(fingerprint)).map(coverageKey));
    this.lost = current.filter((record) => !covered.has(coverageKey(record)));
    const link = (
      keyOf: (hook: Definition) => string,
      among: readonly HookRecord[],
    ): [typeof keyOf, Map<string, HookRecord[]>] => [keyOf, groupBy(among, keyOf)];
    // Closest first. Where nothing links an entry to a record, it may replace any of its event.
    this.#links = [
      link(definitionKey, current),
      link(eventAndName, current),
      link(({ name }) => name, current),
      link(targetOf, current),
      link(definitionKey, vanished),
      link(({ vendorEvent }) => vendorEvent, this.lost),
      link(eventAndName, vanished),
    ];
  }

  /** Entries with the same predecessors get the same list. */
  predecessorsOf(entry: Entry): readonly HookRecord[] {
    for (const [keyOf, records] of this.#links) {
      const found = records.size > 0 && records.get(keyOf(entry));
      if (found) return found;
    }
    return entry.event === undefined ? this.lost : [];
  }
}
