import type { Answer } from "../core/answer.ts";
import { UsageError } from "../core/errors.ts";
import { isHook } from "../core/hook.ts";
import type { RunRecord } from "../core/run-record.ts";
import type { Verdict } from "../core/verdict.ts";
import type { HookInfo, Hooks } from "../engine/api.ts";
import { type Output, outputOf } from "../journal/output.ts";
import { eventNamed } from "./event-names.ts";
import { findHooks } from "./find-hooks.ts";
import { type MockOptions, mockInputFor, openMockSession } from "./mock-input.ts";
import { type HookSummary, summaryOf } from "./summary.ts";

/** One run, with nothing masked or cut. */
export interface Transcript extends Output {
  name: string;
  stdin: string;
  ms: number;
  /** How the hook's protocol read its output. */
  answer: Answer;
}

export interface HookTest {
  hook: HookSummary;
  /** Why a real firing of this input would pass the hook by, if it would. */
  passedBy?: string;
  run: Transcript;
  verdict: Verdict;
}

export interface TestOptions extends MockOptions {
  /** Ours or a vendor's name. Needed only when hooks of several events share the name. */
  event?: string;
}

export function transcriptOf({ hook, payload, ms, outcome, answer }: RunRecord): Transcript {
  return { name: hook.name, stdin: JSON.stringify(payload), ...outputOf(outcome), ms, answer };
}

function pickHook(hooks: Hooks, selector: string, eventName: string | undefined): HookInfo {
  const found = findHooks(hooks.inspect(), selector);
  const event = eventName === undefined ? undefined : eventNamed(eventName);
  const fitting = found.filter((hook) => hook.event === (event ?? hook.event));
  const originals = fitting.filter(({ status }) => status !== "duplicate");
  const [hook, ...others] = originals.length > 0 ? originals : fitting;
  if (hook && others.length === 0) return hook;
  const list = (hook ? [hook, ...others] : found)
    .slice(0, 10)
    .map(({ index, event, dialect, scope }) => `#${index} on ${event} (${dialect} ${scope})`)
    .join(", ");
  throw new UsageError(
    hook
      ? `"${selector}" names several hooks: ${list}. Give the event, or the number of one.`
      : `"${selector}" is not a hook on ${event}. It is ${list}.`,
  );
}

/** Runs one trusted hook, even a disabled one, on mock input that is chosen to suit its matcher. */
export async function testHook(hooks: Hooks, selector: string, options: TestOptions = {}): Promise<HookTest> {
  const hook = pickHook(hooks, selector, options.event);
  const { entry } = hook;
  if (!isHook(entry)) throw new UsageError(`"${hook.name}" cannot run: ${hook.why}`);
  const session = openMockSession(hooks, options);
  const input = mockInputFor(hooks, entry, options.overrides ?? {});
  const step = session.explain(entry.event, input).find((planned) => planned.hook.index === hook.index);
  const { verdict, record } = await session.runOne(hook, input, { signal: options.signal });
  return { hook: summaryOf(hook), passedBy: step?.runs ? undefined : step?.why, run: transcriptOf(record), verdict };
}
