import type { JsonObject } from "../core/json.ts";
import { labelOf } from "./label.ts";
import type { Result } from "./result.ts";
import type { Hold } from "./select.ts";
import { MAIN_AGENT } from "./session-state.ts";

/** Whose retries an event counts, if any. */
export function retryCounterOf(event: string, fields: JsonObject): string | undefined {
  return event === "AfterAgent" ? MAIN_AGENT : event === "SubagentStop" ? `agent ${fields.agent_id}` : undefined;
}

/** Overrules each block that reaches its cap, and adds a warning to `holds`. */
export function capRetries(results: readonly Result[], retriesSoFar: number, holds: Hold[]): Result[] {
  return results.map((result) => {
    const { hook, policy } = result.step;
    if (result.answer.decision !== "retry" || retriesSoFar + 1 < policy.retryCap) return result;
    const message = `${labelOf(hook)} still objects, but the turn ends: "stopHookBlockingCap" is ${policy.retryCap}. It said: ${result.answer.reason ?? "nothing"}`;
    holds.push({ warning: { code: "retry-cap", message } });
    return { ...result, answer: { ...result.answer, decision: "continue" } };
  });
}
