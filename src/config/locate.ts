import type { Position } from "../core/diagnostic.ts";
import { type Located, memberOf } from "../core/document.ts";
import type { Entry } from "../core/hook.ts";

interface Whereabouts {
  /** The handler, then its group. */
  nodes: Located[];
  at(offset: number): Position;
}

// Kept apart from the entries, which are plain data.
const WHEREABOUTS: WeakMap<Entry, Whereabouts> = new WeakMap();

export function rememberPlace(entry: Entry, whereabouts: Whereabouts): void {
  WHEREABOUTS.set(entry, whereabouts);
}

/** Where a field of the handler or of its group stands, else where the handler does. */
export function locateField(entry: Entry, key: string): Position {
  const place = WHEREABOUTS.get(entry);
  const member = place?.nodes.map((node) => memberOf(node, key, true)).find(Boolean);
  return place && member ? place.at(member.offset) : { file: entry.file, line: entry.line, column: entry.column };
}
