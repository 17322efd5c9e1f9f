import type { EventFields, EventName } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Hooks } from "../engine/api.ts";
import { eventNamed } from "./event-names.ts";
import { type MockOptions, mockInput, openMockSession } from "./mock-input.ts";
import { type HookSummary, summaryOf } from "./summary.ts";
import { type Transcript, transcriptOf } from "./test-hook.ts";

export interface Execution {
  /** As they ended. Background hooks are waited for. */
  runs: Transcript[];
  verdict: Verdict;
}

export interface DryRun {
  event: EventName;
  input: JsonObject;
  /** Every hook of the event, in order. */
  plan: { hook: HookSummary; runs: boolean; why: string }[];
  /** Only with `execute`. */
  execution?: Execution;
}

/** Fires the event for real, in a session of its own. */
export async function fireMock(hooks: Hooks, event: EventName, options: MockOptions): Promise<Execution> {
  const session = openMockSession(hooks, options);
  const runs: Transcript[] = [];
  const unsubscribe = hooks.onRun((record) => {
    if (record.sessionId === session.id) runs.push(transcriptOf(record));
  });
  try {
    // `fire` checks the fields.
    const fields = mockInput(hooks, event, options.overrides) as EventFields;
    const verdict = await session.fire(event, fields, { signal: options.signal });
    await session.settled();
    return { runs, verdict };
  } finally {
    unsubscribe();
  }
}

/** What would run on mock input, and why. The event may have a vendor's name. Runs nothing without `execute`. */
export async function dryRun(
  hooks: Hooks,
  eventName: string,
  options: MockOptions & { execute?: boolean } = {},
): Promise<DryRun> {
  const event = eventNamed(eventName);
  const input = mockInput(hooks, event, options.overrides);
  // The host's session knows which skills are armed and which `once` hooks are spent, but must not be fired on.
  const session = options.session && !options.execute ? options.session : openMockSession(hooks, options);
  const plan = session.explain(event, input).map((step) => ({ ...step, hook: summaryOf(step.hook) }));
  return { event, input, plan, execution: options.execute ? await fireMock(hooks, event, options) : undefined };
}
