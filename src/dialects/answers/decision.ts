// What a JSON answer decides, in the forms of every dialect.
import type { EventName } from "../../core/events.ts";
import { asObject, asText, asWord, type JsonObject } from "../../core/json.ts";
import type { AnswerStyle } from "../protocol.ts";

export interface Objection {
  /** Ends the run, where the event allows that. */
  stop: boolean;
  /** `deny` is Codely's and Gemini's word. Under a Claude alias it tells their block from Claude's. */
  block?: "deny" | "block";
  reason?: string;
}

const BLOCKS: readonly string[] = ["deny", "block", "retry"];
const ASKS: readonly string[] = ["ask", "defer"];
const KNOWN: readonly string[] = [...BLOCKS, ...ASKS, "stop", "allow", "approve", "continue"];

export function specificOf(said: JsonObject): JsonObject {
  return asObject(said.hookSpecificOutput) ?? {};
}

/** PermissionRequest's form of answer. */
export function behaviourOf(said: JsonObject): JsonObject {
  return asObject(specificOf(said).decision) ?? asObject(said.decision) ?? {};
}

function decisionWords(said: JsonObject): string[] {
  const specific = specificOf(said);
  const values = [
    said.decision,
    said.permissionDecision,
    specific.permissionDecision,
    specific.decision,
    behaviourOf(said).behavior,
  ];
  return values.flatMap((value) => asWord(value) ?? []);
}

export function reasonOf(said: JsonObject): string | undefined {
  const specific = specificOf(said);
  const values = [
    specific.permissionDecisionReason,
    behaviourOf(said).message,
    specific.retryPrompt,
    said.retryPrompt,
    said.reason,
    said.permissionDecisionReason,
    specific.reason,
    said.stopReason,
  ];
  return values.map(asText).find(Boolean);
}

export function objectionIn(said: JsonObject, style: AnswerStyle): Objection | undefined {
  const specific = specificOf(said);
  const words = decisionWords(said);
  const denies = words.includes("deny");
  const blocks =
    words.some((word) => BLOCKS.includes(word)) ||
    specific.impact === "retry" ||
    (style.reasonBlocks === true && words.length === 0 && reasonOf(said) !== undefined);
  const stop =
    said.continue === false ||
    specific.impact === "halt" ||
    words.includes("stop") ||
    (denies && behaviourOf(said).interrupt === true);
  if (!blocks && !stop) return undefined;
  const stopReason = stop
    ? [specific.haltReason, said.haltReason, said.stopReason].map(asText).find(Boolean)
    : undefined;
  return { stop, block: blocks ? (denies ? "deny" : "block") : undefined, reason: stopReason ?? reasonOf(said) };
}

/** Whether the text holds a JSON deny anywhere, even one that does not count. */
export function mentionsDeny(text: string): boolean {
  return /"(decision|permissionDecision|behavior)" ?: ?"(deny|block)"/.test(text);
}

export function asks(said: JsonObject): boolean {
  return decisionWords(said).some((word) => ASKS.includes(word));
}

/** Unlike a deny, an approval counts only in its event's own form. One script may serve several events. */
export function approves(said: JsonObject, style: AnswerStyle, event: EventName): boolean {
  const { decision, permissionDecision } = specificOf(said);
  const atTop = style.approvals.includes(asText(said.decision) ?? "");
  if (event !== "PermissionRequest") return atTop || permissionDecision === "allow";
  return asObject(decision)?.behavior === "allow" || (atTop && style.approvesRequestsAtTop === true);
}

/** A decision that no dialect knows, which was probably meant to block. */
export function unknownDecision(said: JsonObject): string | undefined {
  return decisionWords(said).find((word) => !KNOWN.includes(word));
}
