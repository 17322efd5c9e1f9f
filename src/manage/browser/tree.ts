import { EVENT_NAMES, isEventName, rowOf } from "../../core/events.ts";
import { groupBy } from "../../core/group-by.ts";
import type { HookInfo } from "../../engine/api.ts";

/** An event, or one of its matchers. */
export interface Branch {
  title: string;
  /** Every hook at or below it. */
  hooks: HookInfo[];
  /** Absent on a matcher, and on an event that takes none. */
  matchers?: Branch[];
}

function eventBranch(event: string, hooks: HookInfo[]): Branch {
  if (!isEventName(event) || rowOf(event).target === undefined) return { title: event, hooks };
  const groups = groupBy(hooks, ({ entry }) => entry.matcher || "*");
  return { title: event, hooks, matchers: [...groups].map(([title, group]) => ({ title, hooks: group })) };
}

/** Every event, those with hooks first, and under each its matchers. */
export function eventTree(hooks: readonly HookInfo[]): Branch[] {
  const groups = groupBy(hooks, ({ event }) => event);
  return [...new Set([...EVENT_NAMES, ...groups.keys()])]
    .map((event) => eventBranch(event, groups.get(event) ?? []))
    .sort((a, b) => Math.sign(b.hooks.length) - Math.sign(a.hooks.length));
}
