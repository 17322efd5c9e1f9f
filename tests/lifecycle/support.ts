import { EVENT_NAMES } from "../../src/core/events.ts";
import type { Session } from "../../src/engine/api.ts";
import { Lifecycle, type LifecycleOptions } from "../../src/lifecycle/index.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

/** Every event of the session, as hooks receive it. */
export function record(session: Session, events: readonly string[] = EVENT_NAMES) {
  const seen: any[] = [];
  for (const event of events) session.on(event as any, (payload) => void seen.push(payload));
  return {
    names: () => seen.map((payload) => payload.hook_event_name),
    of: (event: string) => seen.filter((payload) => payload.hook_event_name === event),
  };
}

export async function open(options: LifecycleOptions = {}, t: Scratch = scratch()) {
  const session = (await t.load()).openSession();
  const events: any[] = [];
  const lifecycle = new Lifecycle(session, { onEvent: (event) => events.push(event), ...options });
  return { t, session, lifecycle, events };
}
