// Each one-shot call loads the files afresh, yet removing a hook must not switch it off for a session that had it.
import { type Layer, safeguardsIn } from "../config/policy.ts";
import { isDamaged } from "../config/settings-file.ts";
import { digestOf } from "../core/digest.ts";
import { type Entry, type Hook, isHook } from "../core/hook.ts";
import type { Catalog } from "../engine/catalog.ts";
import { targetOf } from "../trust/lineage.ts";
import type { SessionLog } from "./session-log.ts";

const keyOf = ({ file, written, owner }: Entry): string => digestOf(JSON.stringify([file, written, owner]));

/** An entry that shares one of these with a hook that has gone is taken to be that hook, edited. */
function likenesses(entry: Entry): string[] {
  const { file, name, named, vendorEvent, matcher, condition } = entry;
  const traits = [
    ["name", name],
    ["target", targetOf(entry)],
    ...(named ? [] : [["place", vendorEvent, matcher, condition]]),
  ];
  return traits.map((trait) => JSON.stringify([file, trait]));
}

function keptHooks(catalog: Catalog, log: SessionLog): Hook[] {
  const present = new Map(catalog.entries.filter(isHook).map((hook) => [keyOf(hook), hook]));
  const fresh = [...present].filter(([key]) => !log.hooks.has(key));
  const missing = [...log.hooks].filter(
    ([key, { dialect }]) => !present.has(key) && catalog.dialects.includes(dialect),
  );
  if (fresh.length + missing.length === 0) return [];

  const standing = catalog.standing();
  const active = fresh.filter(([, entry]) => standing.of(entry).status === "active");
  const replacing = new Set(active.flatMap(([, entry]) => likenesses(entry)));
  const replaced = new Set(missing.filter(([, hook]) => likenesses(hook).some((trait) => replacing.has(trait))));
  log.append([
    ...[...replaced].map(([key]) => ({ kind: "dropped" as const, key })),
    ...active.map(([key, hook]) => ({ kind: "had" as const, key, hook })),
  ]);
  const gone = missing.filter((item) => !replaced.has(item)).map(([, hook]) => hook);
  // An edited guard does not run; its stand-in asks.
  const asking = new Set(gone.length > 0 ? catalog.standIns().map(({ entry }) => keyOf(entry)) : []);
  return gone.filter((hook) => !asking.has(keyOf(hook)));
}

/** The switches that kept the session's hooks on, from files that have since gone or been damaged. */
function keptSafeguards(catalog: Catalog, log: SessionLog): Layer[] {
  const sound = catalog.files.filter((file) => !isDamaged(file));
  const changed = sound.flatMap((file) => {
    const { source, dialect } = file;
    const options = safeguardsIn(file.options);
    if (JSON.stringify(options) === JSON.stringify(log.safeguards.get(source.file)?.options ?? {})) return [];
    const layer: Layer = {
      dialect,
      options,
      source: { file: source.file, scope: source.scope, fromProject: source.fromProject, rank: source.rank },
    };
    return catalog.standing().optionsTrusted(file) ? { kind: "safeguards" as const, layer } : [];
  });
  log.append(changed);
  const readable = new Set(sound.map(({ source }) => source.file));
  return [...log.safeguards.values()].filter(
    ({ source, dialect }) => !readable.has(source.file) && catalog.dialects.includes(dialect),
  );
}

export function retainRemovedHooks(catalog: Catalog, log: SessionLog): void {
  if (catalog.entries.length + log.hooks.size === 0) return;
  const safeguards = keptSafeguards(catalog, log);
  const hooks = keptHooks(catalog, log);
  if (safeguards.length + hooks.length > 0) catalog.retain(hooks, safeguards);
}
