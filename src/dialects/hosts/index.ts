// The dialects in reverse: from a host's payload to our events, and from verdicts to the answer that it obeys.
import { UsageError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { Verdict } from "../../core/verdict.ts";
import { claude } from "./claude.ts";
import { codely } from "./codely.ts";
import { dotcraft } from "./dotcraft.ts";
import { dotcraftEvents } from "./dotcraft-events.ts";
import { gemini } from "./gemini.ts";
import type { Firing, Host, HostCall, HostEvent, HostName, HostReply, Ruling } from "./host.ts";
import { qwen } from "./qwen.ts";
import { fitRuling, rulingOf } from "./ruling.ts";

export {
  type Effect,
  type Firing,
  HOST_NAMES,
  type Host,
  type HostCall,
  type HostName,
  type HostReply,
} from "./host.ts";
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

function replyTo(call: HostCall, ruling: Ruling): HostReply {
  const host = HOSTS[call.host];
  const obeys = eventOf(call.host, call.hostEvent)?.obeys ?? [];
  return host.reply(fitRuling(ruling, { title: host.title, obeys, call }), call);
}

/** Takes one verdict for each of the call's firings. Over HTTP, the body of the answer is `stdout`. */
export function answerHost(call: HostCall, verdicts: readonly Verdict[]): HostReply {
  return replyTo(call, rulingOf(call, verdicts));
}

/** An answer of our own, for when there is no verdict. With `continue`, the text is a message for the user. */
export function tellHost(host: HostName, hostEvent: string, decision: "deny" | "continue", text: string): HostReply {
  const messages = decision === "deny" ? [] : [text];
  return replyTo(readPayload(host, {}, hostEvent), { decision, reason: text, messages, context: [], rewrites: {} });
}

/** Fires the call's events in order, and answers the host. */
export async function serveHost(call: HostCall, fire: (firing: Firing) => Promise<Verdict>): Promise<HostReply> {
  const verdicts: Verdict[] = [];
  for (const { event, fields } of call.firings) {
    // Each firing starts from what the earlier ones rewrote, so that no masking is lost.
    const rewrites = verdicts.length > 0 ? rulingOf(call, verdicts).rewrites : {};
    verdicts.push(await fire({ event, fields: { ...fields, ...rewrites } }));
  }
  return answerHost(call, verdicts);
}
