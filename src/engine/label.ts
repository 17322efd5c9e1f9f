// How a hook is named in verdicts and notices, which the model may get to read.
import type { Entry } from "../core/hook.ts";
import { maskSecrets } from "../core/secrets.ts";

const MASKED: WeakMap<Entry, string> = new WeakMap();

/** A hook without a name goes by its command or URL, which may hold a secret. */
export function shownName(entry: Entry): string {
  if (entry.named) return entry.name;
  const name = MASKED.get(entry) ?? maskSecrets(entry.name);
  MASKED.set(entry, name);
  return name;
}

export function labelOf(entry: Entry): string {
  const name = shownName(entry);
  return `Hook "${name.length > 80 ? `${name.slice(0, 79)}…` : name}"`;
}
