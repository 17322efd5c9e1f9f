import { parseEventName } from "../core/check-event.ts";
import { type EventName, isEventName } from "../core/events.ts";
import { PROTOCOLS } from "../dialects/index.ts";
import { ruleOf } from "../dialects/protocol.ts";

/** Our event for our own name, or for any vendor's. */
export function eventNamed(name: string): EventName {
  if (isEventName(name)) return name;
  return [...PROTOCOLS.values()].map((protocol) => ruleOf(protocol, name)?.event).find(Boolean) ?? parseEventName(name);
}
