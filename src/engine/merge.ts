// From many answers to one verdict.
import type { JsonObject } from "../core/json.ts";
import type { ToolConfig } from "../core/model.ts";
import type { ToolNames } from "../core/tool-names.ts";
import type { Decision, Verdict } from "../core/verdict.ts";
import { labelOf } from "./label.ts";
import { mergeRewrites, stillApproves } from "./merge-rewrites.ts";
import { failureWarning, type Result, summaryOf } from "./result.ts";
import { canBlock, grantsOf, type Hold } from "./select.ts";

const STRENGTH: Readonly<Record<Decision, number>> = { continue: 0, allow: 1, ask: 2, deny: 3, retry: 3, stop: 4 };
const UNEXPLAINED: Readonly<Partial<Record<Decision, string>>> = {
  ask: "asks for your consent",
  deny: "blocked this without giving a reason",
  retry: "asks you to keep working",
  stop: "stopped the run",
};

export function emptyVerdict(input: JsonObject): Verdict {
  return { decision: "continue", input: input as Verdict["input"], context: [], messages: [], warnings: [], runs: [] };
}

/** The strongest decision wins, with the reasons of all who made it. */
function decide(verdict: Verdict, decision: Decision, reason: string | undefined): void {
  if (STRENGTH[decision] > STRENGTH[verdict.decision]) {
    verdict.decision = decision;
    if (reason !== undefined) verdict.reason = reason;
  } else if (
    decision === verdict.decision &&
    reason !== undefined &&
    !`\n${verdict.reason}\n`.includes(`\n${reason}\n`)
  )
    verdict.reason += `\n${reason}`;
}

function addFailure(verdict: Verdict, result: Result): void {
  const { hook, rule, policy } = result.step;
  const grants = grantsOf(rule, result.firing.fields);
  for (const warning of failureWarning(result)) {
    verdict.warnings.push(warning);
    if (policy.strict && canBlock(grants)) decide(verdict, "stop", warning.message);
    else if (hook.onFailure !== "block" || grants.includes("retry")) continue;
    else if (canBlock(grants)) decide(verdict, grants.includes("halt") ? "stop" : "deny", warning.message);
    else if (grants.includes("feedback")) verdict.context.push(warning.message);
  }
}

/** Lists add up within a scope and intersect across scopes, so that a project cannot widen what the user allows. */
function mergeToolConfigs(results: readonly Result[], tools: ToolNames): ToolConfig {
  const modes = results.map(({ answer }) => answer.toolConfig?.mode);
  const mode = (["NONE", "ANY"] as const).find((strongest) => modes.includes(strongest)) ?? "AUTO";
  const byScope = new Map<string, string[]>();
  for (const { step, answer } of results) {
    const names = answer.toolConfig?.allowedFunctionNames;
    const scope = step.hook.handler.type === "function" ? "host" : `${step.hook.scope} ${step.hook.fromProject}`;
    if (names) byScope.set(scope, [...(byScope.get(scope) ?? []), ...names]);
  }
  const [first, ...others] = byScope.values();
  if (mode === "NONE") return { mode, allowedFunctionNames: [] };
  if (!first) return { mode };
  const everywhere = (name: string): boolean => others.every((list) => list.some((other) => tools.same(name, other)));
  return { mode, allowedFunctionNames: [...new Set(first)].filter(everywhere) };
}

function addTailCall(verdict: Verdict, { step, answer: { tailToolCall } }: Result): void {
  if (verdict.tailToolCall && JSON.stringify(verdict.tailToolCall) !== JSON.stringify(tailToolCall)) {
    verdict.warnings.push({
      code: "conflict",
      message: `${labelOf(step.hook)} and an earlier hook ask for different tail calls. The later one counts.`,
    });
  }
  verdict.tailToolCall = tailToolCall;
}

/** An untrusted project can list any number of hooks, and must not be able to flood a verdict. */
const MOST_HOLDS_SHOWN: number = 50;

function addHolds(verdict: Verdict, holds: readonly Hold[]): void {
  for (const [index, { warning, decision }] of holds.entries()) {
    const shown = index < MOST_HOLDS_SHOWN;
    if (shown) verdict.warnings.push(warning);
    if (decision && (shown || decision !== verdict.decision)) decide(verdict, decision, warning.message);
  }
  const more = holds.length - MOST_HOLDS_SHOWN;
  if (more > 0)
    verdict.warnings.push({ code: "more", message: `${more} more hooks were held back. "hookrail check" lists them.` });
}

export function merge(
  given: JsonObject,
  results: readonly Result[],
  holds: readonly Hold[],
  tools: ToolNames,
): Verdict {
  const verdict = emptyVerdict(given);
  const rewritten = results.some(({ answer }) => answer.rewrites);
  if (rewritten) verdict.input = mergeRewrites(given, results, verdict.warnings) as Verdict["input"];
  addHolds(verdict, holds);
  for (const result of results) {
    const { step, answer } = result;
    const { decision } = answer;
    verdict.runs.push(summaryOf(result));
    if (answer.failure) addFailure(verdict, result);
    if (decision === "allow") {
      if (!rewritten || stillApproves(result, verdict.input)) decide(verdict, decision, undefined);
    } else if (decision !== "continue")
      decide(verdict, decision, answer.reason ?? `${labelOf(step.hook)} ${UNEXPLAINED[decision]}.`);
    if (answer.context !== undefined) verdict.context.push(answer.context);
    if (answer.message !== undefined) verdict.messages.push(answer.message);
    if (answer.overruled)
      verdict.warnings.push({ code: "ignored", message: `${labelOf(step.hook)} ${answer.overruled}.` });
    if (answer.tailToolCall) addTailCall(verdict, result);
    if (answer.clearContext) verdict.clearContext = true;
    if (answer.toolConfig) verdict.toolConfig ??= mergeToolConfigs(results, tools);
  }
  return verdict;
}
