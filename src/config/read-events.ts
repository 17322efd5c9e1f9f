// Walks a file's events and groups. Every handler found becomes an entry, whether or not it can run.
import { type Located, type Member, memberOf, membersAt } from "../core/document.ts";
import type { EventName } from "../core/events.ts";
import { callsBridge, type Entry } from "../core/hook.ts";
import { asObject } from "../core/json.ts";
import { nearestName } from "../core/suggest.ts";
import type { Format } from "../dialects/dialect.ts";
import { PROTOCOLS } from "../dialects/index.ts";
import { ruleOf } from "../dialects/protocol.ts";
import { checkField, GROUP_SCHEMAS, OPTION_SCHEMAS } from "../dialects/schema.ts";
import { readHandler, type Surroundings } from "./read-handler.ts";
import { type Reading, shown } from "./reading.ts";

const eventNames = (format: Format): string[] => format.protocols.flatMap(({ events }) => Object.keys(events));

function optionKeys({ options }: Format): string[] {
  return Object.keys(options).flatMap((path) => (path.startsWith("hooks.") ? (path.split(".")[1] ?? []) : []));
}

const eventInAnyDialect = (name: string): EventName | undefined =>
  [...PROTOCOLS.values()].map((protocol) => ruleOf(protocol, name)?.event).find(Boolean);

const isEventList = ({ key, node }: Member): boolean =>
  (node.items ?? [node]).some(({ members }) => members) && eventInAnyDialect(key) !== undefined;

const holdsEvents = ({ node }: Member): boolean => node.members?.some(isEventList) ?? false;

/** No entry stands for these hooks, so no firing would otherwise tell that they are missing. */
function reportMisplaced({ key, offset }: Member, reading: Reading): string {
  const message = `The hooks under "${key}" never run. Events belong in "${reading.source.format.eventsAt?.join(".")}".`;
  reading.alarm("misplaced-events", offset, message);
  return message;
}

function unknownEvent(member: Member, reading: Reading): Surroundings {
  const { key, offset } = member;
  const { format } = reading.source;
  const [protocol] = format.protocols;
  const around = { vendorEvent: key, protocol, sequential: false };
  if (holdsEvents(member)) return { ...around, skipped: reportMisplaced(member, reading) };
  if (protocol.otherEvents.includes(key)) {
    const skipped = `hookrail does not fire "${key}" for this file.`;
    reading.report(
      "warning",
      "unsupported-event",
      offset,
      `${skipped} Its hooks are skipped here; leave them for the agent that does.`,
    );
    return { ...around, skipped };
  }
  const foreign = eventInAnyDialect(key);
  const names = eventNames(format);
  const eventOf = (name: string | undefined): Surroundings["missedOn"] =>
    format.protocols.map((known) => ruleOf(known, name ?? "")?.event).find(Boolean);
  const meant =
    (foreign && names.find((name) => eventOf(name) === foreign)) ?? nearestName(key.replace(/:.*/, ""), names);
  const skipped = `"${key}" is not an event in this file.${meant ? ` Did you mean "${meant}"?` : ` The events are ${names.join(", ")}.`}`;
  reading.report("error", "unknown-event", offset, `${skipped} Its hooks are skipped.`);
  return { ...around, skipped, missedOn: eventOf(meant) };
}

function surroundingsOf(member: Member, reading: Reading): Surroundings {
  const { format } = reading.source;
  const written = format.ignoreCase
    ? (eventNames(format).find((name) => name.toLowerCase() === member.key.toLowerCase()) ?? member.key)
    : member.key;
  const renamed =
    format.renamedEvents && Object.hasOwn(format.renamedEvents, written) ? format.renamedEvents[written] : undefined;
  const vendorEvent = renamed ?? written;
  const protocol = format.protocols.find((candidate) => ruleOf(candidate, vendorEvent));
  return protocol ? { vendorEvent, protocol, sequential: false } : unknownEvent(member, reading);
}

function skipAll(
  around: Surroundings,
  reading: Reading,
  mistake: { code: string; offset: number; why: string },
): Surroundings {
  if (around.skipped !== undefined) return around;
  reading.report("error", mistake.code, mistake.offset, `This hook is skipped. ${mistake.why}`);
  return { ...around, skipped: mistake.why, missedOn: ruleOf(around.protocol, around.vendorEvent)?.event };
}

function withGroupFields(group: Located, event: Surroundings, reading: Reading): Surroundings {
  const { ignoreCase, flat } = reading.source.format;
  const isGroup = !flat && memberOf(group, "hooks", ignoreCase) !== undefined;
  let around: Surroundings = { ...event, group, writtenMatcher: memberOf(group, "matcher", ignoreCase)?.node.value };
  for (const member of group.members ?? []) {
    const { key, offset, node } = member;
    const field = ignoreCase ? key.toLowerCase() : key;
    if (node.value === null) continue;
    if (field === "matcher" || field === "sequential") {
      const checked = checkField(GROUP_SCHEMAS[field], node.value);
      if ("value" in checked) around = { ...around, [field]: checked.value };
      else if (field === "sequential")
        reading.report("error", "bad-field", offset, `"${key}" ${checked.problem}, so it is ignored.`);
      else
        around = skipAll(around, reading, {
          code: "bad-matcher",
          offset,
          why: `"${key}" must be a string such as "a|b", but is ${shown(node.value)}.`,
        });
    } else if (isGroup && isEventList(member)) reportMisplaced(member, reading);
    else if (isGroup && !/^(hooks|description|name|id|[_$/].*)$/.test(field)) {
      const meant = nearestName(key, Object.keys(GROUP_SCHEMAS));
      reading.report(
        "warning",
        "unknown-key",
        offset,
        `"${key}" is not a field of a group, so it is ignored. ${meant ? `Did you mean "${meant}"?` : "Move it into a hook, or remove it."}`,
      );
    }
  }
  return around;
}

/** A lone item stands for a list of one, which no vendor accepts. */
function itemsOf({ key, offset, node }: Member, around: Surroundings, reading: Reading): [Located[], Surroundings] {
  if (node.items || node.value === null) return [node.items ?? [], around];
  return [
    [node],
    skipAll(around, reading, { code: "not-a-list", offset, why: `"${key}" must be a list. Put its value in [ ].` }),
  ];
}

function readGroup(group: Located, groupIndex: number, event: Surroundings, reading: Reading): Entry[] {
  const { format, file } = reading.source;
  const around = withGroupFields(group, event, reading);
  const lists = membersAt(group, ["hooks"], format.ignoreCase ?? false);
  if (lists.length === 0) {
    const why =
      'It stands directly under its event. Wrap it in a group: { "hooks": [{ "type": "command", "command": "..." }] }.';
    return [
      readHandler(
        group,
        format.flat ? around : skipAll(around, reading, { code: "flat-entry", offset: group.offset, why }),
        reading,
      ),
    ];
  }
  const nested = {
    code: "grouped-entry",
    offset: group.offset,
    why: 'This file lists hooks directly under their event. Remove the "hooks" list around it.',
  };
  return lists.flatMap((list) => {
    const [handlers, inList] = itemsOf(list, format.flat ? skipAll(around, reading, nested) : around, reading);
    return handlers.map((node, index) =>
      readHandler(node, { ...inList, slot: format.slot?.(file, event.vendorEvent, groupIndex, index) }, reading),
    );
  });
}

function isStrayOption({ key, offset, node }: Member, reading: Reading): boolean {
  const { format } = reading.source;
  const events = [...eventNames(format), ...format.protocols[0].otherEvents];
  if (events.includes(key) || node.items?.some(({ members }) => members)) return false;
  const meant = nearestName(key, optionKeys(format));
  const isOption = meant !== undefined || Object.hasOwn(OPTION_SCHEMAS, key) || key === "environmentSanitization";
  if (!isOption && (node.items || node.members || nearestName(key, events))) return false;
  const elsewhere = Object.keys(format.options).find((path) => path.endsWith(key) && path !== `hooks.${key}`);
  const fix = meant
    ? `Did you mean "${meant}"?`
    : elsewhere
      ? `Write it as "${elsewhere}", from the top of the file.`
      : "Remove it.";
  reading.report("warning", "unknown-key", offset, `"${key}" does nothing here. ${fix}`);
  return true;
}

function eventTables(root: Located, reading: Reading): Member[] {
  const { format, extension } = reading.source;
  const { eventsAt, ignoreCase = false, mayBeBare } = format;
  if (!eventsAt) return [];
  const tables = membersAt(root, eventsAt, ignoreCase);
  const bare = mayBeBare && tables.length === 0;
  // Beside a real table, another object of events is one that its author has set aside.
  const isLost = (member: Member, depth: number): boolean =>
    (isEventList(member) && !bare) ||
    (tables.length === 0 &&
      holdsEvents(member) &&
      !membersAt(root, eventsAt.slice(0, depth + 1), ignoreCase).includes(member));
  for (const depth of eventsAt.keys()) {
    const around = membersAt(root, eventsAt.slice(0, depth), ignoreCase).flatMap(({ node }) => node.members ?? []);
    const lost = around.find((member) => isLost(member, depth));
    if (lost) reportMisplaced(lost, reading);
  }
  if (bare) return [{ key: "", offset: 0, node: { ...root, members: root.members?.filter(({ node }) => node.items) } }];
  // A manifest may list tables among the paths of files.
  return tables.flatMap((table) => {
    const listed = extension !== undefined && mayBeBare === false ? table.node.items : undefined;
    return listed?.filter(({ value }) => typeof value !== "string").map((node) => ({ ...table, node })) ?? table;
  });
}

function isBridge({ written }: Entry): boolean {
  return callsBridge(asObject(written.handler)?.command);
}

export function readEntries(root: Located, reading: Reading): Entry[] {
  const options = optionKeys(reading.source.format);
  const seen = new Set<string>();
  const entries = eventTables(root, reading).flatMap(({ key, offset, node: table }) => {
    if (!table.members && table.value !== null && table.items?.length !== 0) {
      reading.alarm(
        "bad-hooks",
        offset,
        `"${key}" must be an object of events, but is ${shown(table.value)}, so no hook in it runs.`,
      );
    }
    return (table.members ?? []).flatMap((member) => {
      if (options.includes(member.key) || /^[_$/]/.test(member.key) || isStrayOption(member, reading)) return [];
      if (seen.has(member.key))
        reading.report(
          "warning",
          "repeated-key",
          member.offset,
          `"${member.key}" is given twice. Both lists run here, but an agent's own CLI drops the first. Join them.`,
        );
      seen.add(member.key);
      const [groups, around] = itemsOf(member, surroundingsOf(member, reading), reading);
      return groups.flatMap((group, index) => readGroup(group, index, around, reading));
    });
  });
  return entries.filter((entry) => !isBridge(entry));
}
