// The one path of every event that some hook matches: select, run, merge.
import { UsageError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Catalog } from "./catalog.ts";
import { asTimedOut, PAST_DEADLINE } from "./deadline.ts";
import type { CurrentFiring } from "./firing.ts";
import type { FunctionStep } from "./function-hooks.ts";
import type { Candidate } from "./hook-index.ts";
import { merge } from "./merge.ts";
import { stepsAfter } from "./replan.ts";
import { capRetries, retryCounterOf } from "./retry-cap.ts";
import type { Runner } from "./runner.ts";
import { type Replan, runSteps } from "./schedule.ts";
import { type Hold, type Step, select, whyIrrelevant } from "./select.ts";

export interface Dispatch {
  catalog: Catalog;
  runner: Runner;
  firing: CurrentFiring;
  /** The fields as the host passed them. */
  given: JsonObject;
  configured: readonly Candidate[];
  functions: readonly FunctionStep[];
  signal: AbortSignal | undefined;
  deadline?: AbortSignal | undefined;
}

export async function dispatch(request: Dispatch): Promise<Verdict> {
  const { catalog, runner, firing, given, configured, functions, signal, deadline } = request;
  const { event, fields } = firing;
  const { state } = runner;
  const counter = retryCounterOf(event, fields);
  const retries = counter === undefined ? 0 : state.retriesSoFar(counter, fields.stop_hook_active);
  if (counter !== undefined) fields.stop_hook_active ??= retries > 0;

  const occasion = { event, fields, catalog, state };
  const selection = configured.length > 0 ? select(configured, occasion) : undefined;
  const holds: Hold[] = selection?.holds ?? [];
  const steps: Step[] = [];
  for (const step of selection?.steps ?? []) {
    // Before any hook starts, so that an event past the limits is refused whole.
    firing.messageFor(step);
    if (!step.hook.background) steps.push(step);
  }
  for (const step of functions) if (!whyIrrelevant(step, occasion)) steps.push(step);

  const ending = signal && deadline ? AbortSignal.any([signal, deadline]) : (signal ?? deadline);
  const chain: Replan | undefined = selection?.sequential
    ? (done, rewritten) => stepsAfter(done, request, { ...occasion, fields: rewritten.fields }, holds)
    : undefined;
  const running = runSteps(steps, { runner, firing, signal: ending, abandoned: signal }, chain);
  for (const step of selection?.steps ?? []) {
    const warning = step.hook.background && runner.startInBackground(step, firing);
    if (warning) holds.push({ warning });
  }
  let results = await running;
  signal?.throwIfAborted();
  if (deadline?.aborted && steps.length > 0) {
    results = results.map(asTimedOut);
    holds.push(PAST_DEADLINE);
  }
  if (results.some(({ answer }) => answer.failure?.kind === "aborted"))
    throw new UsageError("The hooks were closed while this event was being decided.");

  const verdict = merge(
    given,
    counter === undefined ? results : capRetries(results, retries, holds),
    holds,
    catalog.tools,
  );
  if (counter !== undefined) state.setRetries(counter, verdict.decision === "retry" ? retries + 1 : 0);
  for (const alarm of catalog.alarms) verdict.warnings.push(alarm);
  if (event === "BeforeAgent") {
    for (const { context, messages, warnings, wake } of state.takeResults()) {
      verdict.context.push(...context, ...(wake ? [wake] : []));
      verdict.messages.push(...messages);
      verdict.warnings.push(...warnings);
    }
  }
  return verdict;
}
