// Each one-shot call loads the files afresh, yet removing a hook must not switch it off for a session that had it.
import { digestOf } from "../core/digest.ts";
import { type Entry, type Hook, isHook } from "../core/hook.ts";
import type { Catalog } from "../engine/catalog.ts";
import type { SessionLog } from "./session-log.ts";

const keyOf = ({ file, written }: Entry): string => digestOf(JSON.stringify([file, written]));

export function retainRemovedHooks(catalog: Catalog, log: SessionLog): void {
  const present = new Map(catalog.entries.map((entry) => [keyOf(entry), entry]));
  const fresh = [...present].filter(([key]) => !log.hooks.has(key));
  const missing = [...log.hooks].filter(
    ([key, { dialect }]) => !present.has(key) && catalog.dialects.includes(dialect),
  );
  if (fresh.length + missing.length === 0) return;

  const standing = catalog.standing();
  const active = new Set(fresh.map(([, entry]) => entry).filter((entry) => standing.of(entry).status === "active"));
  const brokenInProject = new Set(
    catalog.files.filter(({ broken, source }) => broken && source.fromProject).map(({ source }) => source.file),
  );
  const retained: Hook[] = [];
  const dropped: string[] = [];
  for (const [key, hook] of missing) {
    const successors = fresh
      .map(([, entry]) => entry)
      .filter(
        ({ file, vendorEvent, name }) => file === hook.file && (vendorEvent === hook.vendorEvent || name === hook.name),
      );
    // An edit is not a removal: the new version runs, or the trust rules hold its calls.
    if (successors.some((entry) => active.has(entry))) dropped.push(key);
    else if (brokenInProject.has(hook.file)) continue;
    else if (!hook.fromProject || !successors.some((entry) => standing.predecessors(entry).length > 0))
      retained.push(hook);
  }
  log.append([
    ...dropped.map((key) => ({ kind: "dropped" as const, key })),
    ...fresh.flatMap(([key, hook]) => (active.has(hook) && isHook(hook) ? { kind: "had" as const, key, hook } : [])),
  ]);
  catalog.retain(retained);
}
