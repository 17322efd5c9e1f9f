import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "./json.ts";

/** Key by key, what makes one object out of another. `undefined` removes the key. */
export type Changes = ReadonlyMap<string, unknown>;

export function changesBetween(before: JsonObject, after: JsonObject): Changes {
  const own = (source: JsonObject, key: string): unknown => (Object.hasOwn(source, key) ? source[key] : undefined);
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return new Map(
    keys.filter((key) => !isDeepStrictEqual(own(before, key), own(after, key))).map((key) => [key, own(after, key)]),
  );
}

export function withChanges(original: JsonObject, changes: Changes): JsonObject {
  if (changes.size === 0) return original;
  const entries = new Map([...Object.entries(original), ...changes]);
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}
