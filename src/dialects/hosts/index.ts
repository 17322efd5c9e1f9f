// The dialects in reverse: from a host's payload to our events, and from verdicts to the answer that it obeys.
import { UsageError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { Verdict } from "../../core/verdict.ts";
import { claude } from "./claude.ts";
import { codely } from "./codely.ts";
import { dotcraft } from "./dotcraft.ts";
import { dotcraftEvents } from "./dotcraft-events.ts";
import { gemini } from "./gemini.ts";
import type { Firing, Host, HostCall, HostEvent, HostName, HostReply } from "./host.ts";
import { qwen } from "./qwen.ts";
import { fitRuling, rulingOf } from "./ruling.ts";

export { type Firing, HOST_NAMES, type Host, type HostCall, type HostName, type HostReply } from "./host.ts";
export { hostEventsFor, type Limit, limitsOf } from "./limits.ts";
export { recogniseHost } from "./recognise.ts";

export const HOSTS: Readonly<Record<HostName, Host>> = {
  claude,
  gemini,
  qwen,
  codely,
  dotcraft,
  "dotcraft-events": dotcraftEvents,
};

function eventOf(host: HostName, hostEvent: string): HostEvent | undefined {
  return Object.hasOwn(HOSTS[host].events, hostEvent) ? HOSTS[host].events[hostEvent] : undefined;
}

/** `registeredAs` is the host's name for the event, where the caller knows it better than the payload does. */
export function readPayload(host: HostName, payload: unknown, registeredAs?: string): HostCall {
  if (!isObject(payload)) throw new UsageError(`A payload from ${HOSTS[host].title} must be a JSON object.`);
  const { hostEvent: named, fields } = HOSTS[host].open(payload);
  const hostEvent = registeredAs ?? named;
  if (typeof hostEvent !== "string") throw new UsageError(`The payload from ${HOSTS[host].title} names no event.`);
  const row = eventOf(host, hostEvent);
  const firings = row ? (row.read?.(fields) ?? [{ event: row.fires[0], fields }]) : [];
  return { host, hostEvent, fields, firings };
}

/** Takes one verdict for each of the call's firings. Over HTTP, the body of the answer is `stdout`. */
export function answerHost(call: HostCall, verdicts: readonly Verdict[]): HostReply {
  const host = HOSTS[call.host];
  const obeys = eventOf(call.host, call.hostEvent)?.obeys ?? [];
  return host.reply(fitRuling(rulingOf(call, verdicts), { title: host.title, obeys, call }), call);
}

/** Fires the call's events in order, and answers the host. */
export async function serveHost(call: HostCall, fire: (firing: Firing) => Promise<Verdict>): Promise<HostReply> {
  const verdicts: Verdict[] = [];
  for (const firing of call.firings) verdicts.push(await fire(firing));
  return answerHost(call, verdicts);
}
