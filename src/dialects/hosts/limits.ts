import { type EventName, rowOf } from "../../core/events.ts";
import type { Effect, Host, HostEvent } from "./host.ts";

/** An effect that a host would drop on one of its events. */
export interface Limit {
  hostEvent: string;
  event: EventName;
  effect: Effect;
  /** What the host gets in its place. */
  instead: "deny" | "warning";
}

function effectsOf(event: EventName): Effect[] {
  const { powers, rewrites = [] } = rowOf(event);
  return [...powers.filter((power) => power !== "allow" && power !== "rewrite"), ...rewrites];
}

/** The host's events that must be registered for one of ours to fire. */
export function hostEventsFor(host: Host, event: EventName): [string, HostEvent][] {
  return Object.entries(host.events).filter(([, row]) => !row.redundant && row.fires.includes(event));
}

/** What hooks may ask for on an event, and the host cannot honour. */
export function limitsOf(host: Host, event: EventName): Limit[] {
  return hostEventsFor(host, event).flatMap(([hostEvent, { obeys }]) =>
    effectsOf(event)
      // At the end of a turn, a stop needs no help from the host.
      .filter((effect) => !obeys.includes(effect) && !(effect === "stop" && obeys.includes("retry")))
      .map((effect) => {
        const denied = obeys.includes("deny") && effect !== "context" && effect !== "clearContext";
        return { hostEvent, event, effect, instead: denied ? "deny" : "warning" };
      }),
  );
}
