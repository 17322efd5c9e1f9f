// The bridge's entries in one settings file.
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { callsBridge } from "../../core/hook.ts";
import type { JsonObject } from "../../core/json.ts";
import { HOSTS, type HostName } from "../../dialects/hosts/index.ts";
import { INSTALL_SCOPES, LAYOUTS, type Site, settingsFileOf } from "../layout.ts";
import { BLANK, type Blanks } from "../records.ts";
import type { Draft } from "./draft.ts";
import type { JsoncFile } from "./jsonc-edit.ts";

export interface BridgeEntry {
  hostEvent: string;
  command: string;
  /** The item of the event's list that holds it. */
  item: Node;
  /** What to remove: the item, unless someone has put hooks of their own beside ours. */
  removable: Node;
}

function memberNamed(node: Node, key: string): Node | undefined {
  if (node.type !== "object") return undefined;
  return node.children?.findLast(({ children }) => String(children?.[0]?.value).toLowerCase() === key)?.children?.[1];
}

/** The host's own spelling of an event, which its files need not follow. */
function eventNamed(key: string, host: HostName): string {
  const names = LAYOUTS[host].ignoreCase ? Object.keys(HOSTS[host].events) : [];
  return names.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;
}

export function bridgeEntries(settings: JsoncFile, host: HostName): BridgeEntry[] {
  const { eventsAt, ignoreCase } = LAYOUTS[host];
  const events = settings.find(eventsAt, ignoreCase);
  return (events?.type === "object" ? (events.children ?? []) : []).flatMap(({ children: [key, list] = [] }) =>
    (list?.type === "array" ? (list.children ?? []) : []).flatMap((item) => {
      const handlers = memberNamed(item, "hooks")?.children ?? [item];
      return handlers.flatMap((handler) => {
        const command: unknown = memberNamed(handler, "command")?.value;
        if (!callsBridge(command)) return [];
        const hostEvent = eventNamed(String(key?.value), host);
        return { hostEvent, command, item, removable: handlers.length > 1 ? handler : item };
      });
    }),
  );
}

/** The host's events that have an entry, at either scope. */
export function registeredEvents(host: HostName, site: Site, draft: Draft): string[] {
  const files = INSTALL_SCOPES.map((scope) => draft.open(settingsFileOf(host, scope, site)));
  return files.flatMap((settings) => bridgeEntries(settings, host)).map(({ hostEvent }) => hostEvent);
}

/** By the host's event. */
export type WantedItems = ReadonlyMap<string, JsonObject>;

/** The entries that should not be there as they are, and the events that lack a right one. */
export function compareEntries(
  entries: readonly BridgeEntry[],
  wanted: WantedItems,
): { wrong: BridgeEntry[]; missing: string[] } {
  const missing = new Set(wanted.keys());
  // The parser's objects have no prototype, which a strict comparison would notice.
  const isRight = ({ hostEvent, item }: BridgeEntry): boolean =>
    isDeepStrictEqual(structuredClone(getNodeValue(item)), wanted.get(hostEvent)) && missing.delete(hostEvent);
  return { wrong: entries.filter((entry) => !isRight(entry)), missing: [...missing] };
}

/** Puts a value at a path, making the objects on the way. */
export function put(settings: JsoncFile, path: readonly string[], value: unknown, ignoreCase: boolean): void {
  const [key, parentPath] = [path.at(-1) ?? "", path.slice(0, -1)];
  const parent = settings.find(parentPath, ignoreCase);
  if (!parent) put(settings, parentPath, { [key]: value }, ignoreCase);
  else if (parent.type === "object") settings.append(parent, value, key);
  else if (parent.type === "array" && settings.isBlank(parent)) {
    // DotCraft writes an empty `Events` as a list.
    settings.replace(parent, "{}");
    put(settings, path, value, ignoreCase);
  } else settings.refuse(parent.offset, `"${parentPath.join(".")}" must be an object`);
}

/** What is empty now, and would be filled by entries for these events. */
export function blanksFor(settings: JsoncFile, host: HostName, hostEvents: Iterable<string>): Blanks {
  const { eventsAt, ignoreCase } = LAYOUTS[host];
  if (settings.original !== undefined && BLANK.test(settings.original)) return { "": settings.original };
  const outer = eventsAt.map((_, at) => eventsAt.slice(0, at + 1));
  const found = [...outer, ...Array.from(hostEvents, (hostEvent) => [...eventsAt, hostEvent])].flatMap((path) => {
    const node = settings.find(path, ignoreCase);
    return node?.children && settings.isBlank(node) ? [[path.join("."), settings.textOf(node)]] : [];
  });
  return Object.fromEntries(found);
}

/** Removes the containers along a path that have been left with nothing in them, up to one that was found so. */
export function prune(settings: JsoncFile, path: readonly string[], ignoreCase: boolean, blanks: Blanks = {}): void {
  const node = path.length > 0 ? settings.find(path, ignoreCase) : undefined;
  if (!node?.children || !settings.isBlank(node)) return;
  const blank = blanks[path.join(".")];
  if (blank?.trim()) settings.replace(node, blank);
  else {
    settings.remove(node);
    prune(settings, path.slice(0, -1), ignoreCase, blanks);
  }
}

/** Makes the bridge's entries the wanted ones. Those that are right stay where they are. */
export function setEntries(settings: JsoncFile, host: HostName, wanted: WantedItems, blanks?: Blanks): void {
  const { eventsAt, ignoreCase = false } = LAYOUTS[host];
  const compare = (): ReturnType<typeof compareEntries> => compareEntries(bridgeEntries(settings, host), wanted);
  const { wrong, missing } = compare();
  for (let [entry] = wrong; entry; [entry] = compare().wrong) settings.remove(entry.removable);
  for (const hostEvent of missing) {
    const list = settings.find([...eventsAt, hostEvent], ignoreCase);
    if (!list) put(settings, [...eventsAt, hostEvent], [wanted.get(hostEvent)], ignoreCase);
    else if (list.type === "array") settings.append(list, wanted.get(hostEvent));
    else settings.refuse(list.offset, `"${hostEvent}" must be a list`);
  }
  for (const { hostEvent } of wrong) prune(settings, [...eventsAt, hostEvent], ignoreCase, blanks);
}
