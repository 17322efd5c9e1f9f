// One finished run, and the forms in which it is reported.
import type { Answer } from "../core/answer.ts";
import type { JsonObject } from "../core/json.ts";
import type { Outcome } from "../core/outcome.ts";
import type { RunRecord } from "../core/run-record.ts";
import type { RunSummary, Warning } from "../core/verdict.ts";
import type { BackgroundResult } from "./api.ts";
import type { CurrentFiring } from "./firing.ts";
import { labelOf, shownName } from "./label.ts";
import type { Step } from "./select.ts";

export interface Result {
  step: Step;
  /** The event as this hook saw it. */
  firing: CurrentFiring;
  payload: JsonObject;
  outcome: Outcome;
  answer: Answer;
  ms: number;
}

export function summaryOf({ step, answer, ms }: Result): RunSummary {
  return { name: shownName(step.hook), outcome: answer.failure?.kind ?? "ok", ms };
}

export function failureWarning({ step, answer: { failure } }: Result): Warning[] {
  return failure
    ? [{ code: failure.kind, message: `${labelOf(step.hook)} ${failure.message.replace(/\.$/, "")}.` }]
    : [];
}

export function recordOf({ step, firing, payload, outcome, answer, ms }: Result): RunRecord {
  const { hook, fingerprint } = step;
  const { projectDir, fields } = firing;
  return {
    hook,
    fingerprint: hook.handler.type === "function" ? "" : fingerprint,
    projectDir,
    sessionId: fields.session_id,
    startedAt: Date.now() - ms,
    ms,
    payload,
    outcome,
    answer,
  };
}

export function backgroundResult(result: Result): BackgroundResult {
  const { step, answer, firing } = result;
  const { hook, protocol } = step;
  const feedback = answer.objection ?? (protocol.answers.contextWakes ? answer.context : undefined);
  const spent = protocol.answers.wakesOnce && firing.fields.stop_hook_active === true;
  const wakes = hook.background === "rewake" && feedback !== undefined && !spent && !answer.wantsStop;
  const wake = wakes
    ? [hook.rewakeMessage, feedback || `${labelOf(hook)} objected.`].filter(Boolean).join("\n\n")
    : undefined;
  const delivered = protocol.answers.deliversBackground && !wakes && answer.context ? [answer.context] : [];
  const summary = {
    ...summaryOf(result),
    event: firing.event,
    context: delivered,
    messages: answer.message ? [answer.message] : [],
  };
  return { ...summary, warnings: failureWarning(result), ...(wake && { wake }) };
}
