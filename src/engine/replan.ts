// In a chain, a hook's `if` is about the call that reaches it. So what is left of the chain is chosen anew after a rewrite.
import type { FunctionStep } from "./function-hooks.ts";
import type { Candidate } from "./hook-index.ts";
import type { Result } from "./result.ts";
import { type Hold, type Occasion, type Step, select, whyIrrelevant } from "./select.ts";

interface Matched {
  configured: readonly Candidate[];
  functions: readonly FunctionStep[];
}

/** The steps that follow those that are done. What holds back a hook that fits only now is added to `holds`. */
export function stepsAfter(done: readonly Result[], matched: Matched, occasion: Occasion, holds: Hold[]): Step[] {
  const ran = new Set<unknown>(done.map(({ step }) => step.hook));
  const order = [...matched.configured, ...matched.functions];
  const later = new Set(order.slice(order.findLastIndex(({ entry }) => ran.has(entry)) + 1).map(({ entry }) => entry));
  // Those that have run take part, so that their duplicates still do not.
  const selection = select(
    matched.configured.filter(({ entry }) => ran.has(entry) || later.has(entry)),
    occasion,
  );
  const known = new Set(holds.map(({ warning }) => warning.message));
  holds.push(...selection.holds.filter(({ warning }) => !known.has(warning.message)));
  const functions = matched.functions.filter((step) => !whyIrrelevant(step, occasion));
  return [...selection.steps, ...functions].filter(({ hook }) => later.has(hook) && !hook.background);
}
