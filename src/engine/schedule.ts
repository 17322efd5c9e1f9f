// The order in which an event's hooks run.
import type { JsonObject } from "../core/json.ts";
import type { CurrentFiring } from "./firing.ts";
import { labelOf } from "./label.ts";
import type { Result } from "./result.ts";
import type { Runner } from "./runner.ts";
import type { Step } from "./select.ts";

/** Fields that are rewritten whole. Two such rewrites cannot be merged, only chained. */
export const MASKED_FIELDS: readonly string[] = ["llm_response", "tool_response"];

interface Run {
  runner: Runner;
  firing: CurrentFiring;
  /** Ends the hooks, on the host's abort or at its deadline. */
  signal: AbortSignal | undefined;
  /** The abort alone. After the deadline a verdict is still wanted, so each hook that is left has to fail in its turn. */
  abandoned: AbortSignal | undefined;
}

function passedOn({ firing, answer }: Result): JsonObject | undefined {
  const { event, fields } = firing;
  const extendsPrompt = answer.context !== undefined && (event === "BeforeAgent" || event === "UserPromptExpansion");
  return extendsPrompt ? { prompt: `${fields.prompt}\n\n${answer.context}` } : answer.rewrites;
}

function denies({ step: { hook, rule }, answer }: Result): boolean {
  const failsClosed = answer.failure !== undefined && hook.onFailure === "block" && rule.grants.includes("deny");
  return answer.decision === "deny" || failsClosed;
}

/** Gives the rest of a chain, once the call has been rewritten. */
export type Replan = (done: readonly Result[], firing: CurrentFiring) => readonly Step[];

/** With `replan` they are a chain, in which each hook sees the last one's rewrite. */
async function oneByOne(
  steps: readonly Step[],
  { runner, firing: first, signal, abandoned }: Run,
  replan?: Replan,
): Promise<Result[]> {
  const results: Result[] = [];
  let firing = first;
  let denied = false;
  let left = steps.toReversed();
  for (let step = left.pop(); step && !abandoned?.aborted; step = left.pop()) {
    if (denied && step.protocol.serial) continue;
    const result = await runner.run(step, firing, signal);
    if (!result) continue;
    results.push(result);
    denied ||= step.protocol.serial === true && denies(result);
    const changes = replan && passedOn(result);
    if (changes) firing = firing.with(changes);
    if (replan && changes?.tool_input) left = replan(results, firing).toReversed();
  }
  return results;
}

/** Every hook after the first that masks a reply or a result runs again, on what the others have left. */
async function rerunMasks(results: Result[], { runner, firing: first, signal }: Run): Promise<Result[]> {
  const all: Result[] = [];
  let firing = first;
  for (const result of results) {
    const masks = MASKED_FIELDS.some((field) => result.answer.rewrites?.[field] !== undefined);
    let last = result;
    if (masks && firing !== first) {
      const { rewrites: _stale, ...rest } = result.answer;
      last = await runner.runNow(result.step, firing, signal);
      // If it cannot mask now, what it wanted to hide must not get out.
      const lost = last.answer.failure && {
        decision: "deny" as const,
        reason: `${labelOf(result.step.hook)} could not apply its masking.`,
      };
      const { decision, reason, failure, rewrites } = last.answer;
      all.push({ ...result, answer: rest }, { ...last, answer: { decision, reason, failure, rewrites, ...lost } });
    } else all.push(result);
    if (masks && last.answer.rewrites) firing = firing.with(last.answer.rewrites);
  }
  return all;
}

/** The results come in config order, whichever hook finishes first. */
export async function runSteps(steps: readonly Step[], run: Run, chain: Replan | undefined): Promise<Result[]> {
  const { runner, firing, signal } = run;
  if (chain) return oneByOne(steps, run, chain);
  const serial = steps.filter(({ protocol }) => protocol.serial);
  const lane = serial.length > 0 ? oneByOne(serial, run) : undefined;
  const started = steps.map((step) =>
    step.protocol.serial
      ? lane?.then((all) => all.find((result) => result.step === step))
      : runner.run(step, firing, signal),
  );
  const results = (await Promise.all(started)).filter((result) => result !== undefined);
  return firing.event === "AfterModel" || firing.event === "AfterTool" ? rerunMasks(results, run) : results;
}
