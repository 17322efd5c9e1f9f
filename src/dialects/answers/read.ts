// Cuts what a hook said down to what its protocol lets it do on the event.

import { stripVTControlCharacters } from "node:util";
import type { Answer } from "../../core/answer.ts";
import { messageOf } from "../../core/errors.ts";
import { asObject, asText, type JsonObject } from "../../core/json.ts";
import type { ToolConfig } from "../../core/model.ts";
import type { Outcome } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";
import type { Decision, ToolCall } from "../../core/verdict.ts";
import type { Grant } from "../protocol.ts";
import { approves, asks, mentionsDeny, type Objection, reasonOf, specificOf } from "./decision.ts";
import { type Exchange, expectObject, MalformedAnswer, offeredRewrites, rewritesIn } from "./rewrites.ts";
import { type Statement, statementOf } from "./statement.ts";

type Grants = readonly Grant[];

const SPECIFIC_KEYS: readonly string[] = [
  "additionalContext",
  "tool_input",
  "updatedInput",
  "llm_request",
  "llm_response",
  "tool_response",
  "toolConfig",
  "impact",
];

/** What an objection comes to on an event, if anything. */
export function effectOf({ stop, block }: Objection, grants: Grants): Decision | "feedback" | undefined {
  if (stop && grants.includes("stop")) return "stop";
  if (!block) return grants.includes("stop-denies") ? "deny" : undefined;
  if (grants.includes("deny") && (block === "deny" || !grants.includes("feedback"))) return "deny";
  if (grants.includes("halt")) return "stop";
  return grants.includes("retry") ? "retry" : grants.includes("feedback") ? "feedback" : undefined;
}

function toolConfigIn(value: unknown): Partial<ToolConfig> {
  const given = expectObject("toolConfig", value);
  const { mode, allowedFunctionNames: names } = asObject(given.functionCallingConfig) ?? given;
  const known = (["AUTO", "ANY", "NONE"] as const).find((name) => name === asText(mode)?.toUpperCase());
  if (mode != null && !known)
    throw new MalformedAnswer('answered with a "toolConfig.mode" that is not AUTO, ANY or NONE');
  if (names == null) return { mode: known };
  if (Array.isArray(names) && names.every((name: unknown) => typeof name === "string"))
    return { mode: known, allowedFunctionNames: names };
  throw new MalformedAnswer('answered with "allowedFunctionNames" that are not a list of strings');
}

function tailCallIn(value: unknown, { firing, protocol }: Exchange): ToolCall {
  const { name, args } = expectObject("tailToolCallRequest", value);
  if (typeof name !== "string") throw new MalformedAnswer('answered with a "tailToolCallRequest" that has no "name"');
  const call = { name, args: expectObject("tailToolCallRequest.args", args ?? {}) };
  const sample = { name: String(firing.fields.tool_name), args: asObject(firing.fields.tool_input) ?? {} };
  return protocol.vocabulary ? firing.tools.likeHost(call, sample) : call;
}

function overrule(answer: Answer, what: string): void {
  answer.overruled ??= what;
  answer.ignored = [...(answer.ignored ?? []), what];
}

function addEffects(answer: Answer, said: JsonObject, exchange: Exchange, grants: Grants): void {
  const { answers: style } = exchange.protocol;
  const specific = specificOf(said);
  answer.suppressOutput = said.suppressOutput === true || undefined;
  if (!(answer.suppressOutput && style.suppressHidesMessage)) answer.message = asText(said.systemMessage);

  const context = asText(specific.additionalContext);
  if (grants.includes("context")) answer.context = context;
  else if (context && grants.includes("context-retries")) Object.assign(answer, { decision: "retry", reason: context });
  else if (context) answer.ignored = ["gave context, which this event does not pass on"];

  if (asks(said) && grants.includes("ask"))
    Object.assign(answer, { decision: "ask", reason: reasonOf(said) ?? answer.message });
  else if (asks(said))
    overrule(answer, "asked for a person's consent, which its protocol does not allow on this event");
  else if (grants.includes("allow") && approves(said, style, exchange.firing.event)) answer.decision = "allow";

  const offered = offeredRewrites(said);
  if (grants.includes("rewrite")) answer.rewrites = rewritesIn(said, exchange);
  if (
    (offered.tool_input ?? offered.updatedInput) !== undefined &&
    !(grants.includes("rewrite") && style.rewriteKeys.some((key) => offered[key] !== undefined))
  ) {
    overrule(answer, "rewrote the call in a way that its protocol does not allow on this event");
  }
  const misplaced = SPECIFIC_KEYS.find((key) => said[key] !== undefined && specific[key] === undefined);
  // A script may simply echo its input.
  if (misplaced && said.session_id === undefined)
    overrule(answer, `gave "${misplaced}" outside "hookSpecificOutput", where it does nothing`);
  if (grants.includes("toolConfig") && specific.toolConfig != null)
    answer.toolConfig = toolConfigIn(specific.toolConfig);
  const tail = specific.tailToolCallRequest ?? said.tailToolCallRequest;
  if (grants.includes("tailToolCall") && tail != null) answer.tailToolCall = tailCallIn(tail, exchange);
  if (grants.includes("clearContext") && specific.clearContext === true) answer.clearContext = true;
}

function effectsOf(statement: Statement, exchange: Exchange, grants: Grants): Answer {
  const answer: Answer = { decision: "continue" };
  try {
    if (statement.said) addEffects(answer, statement.said, exchange, grants);
  } catch (error) {
    const message =
      error instanceof MalformedAnswer ? error.message : `gave an answer that cannot be read: ${messageOf(error)}`;
    return { decision: "continue", failure: { kind: "bad-output", message } };
  }
  const { text, textIsMessage, noisy } = statement;
  if (text !== undefined && grants.includes("text-context") && !textIsMessage)
    answer.context = stripVTControlCharacters(text);
  else if (text !== undefined && (textIsMessage || exchange.protocol.answers.plainText === "message"))
    answer.message = text;
  if (noisy) overrule(answer, "printed JSON among other text, so only a deny would have counted. Send logs to stderr");
  else if (text && !statement.objection && effectOf({ stop: false, block: "deny" }, grants) && mentionsDeny(text))
    overrule(
      answer,
      "printed a deny inside other text, where it does not count. Print it alone, and send logs to stderr",
    );
  return answer;
}

export function readAnswer(outcome: Outcome, exchange: Exchange, grants: Grants): Answer {
  const statement = statementOf(outcome, exchange.protocol.answers);
  const { objection, failure } = statement;
  const effect = objection && effectOf(objection, grants);
  if (!objection) return failure ? { decision: "continue", failure } : effectsOf(statement, exchange, grants);

  // Text around an objection is noise, unless the objection is only a quotation that changes nothing.
  const { failure: _beside, ...answer } = effectsOf(
    effect ? { ...statement, text: undefined } : statement,
    exchange,
    grants,
  );
  const { reason } = objection;
  if (objection.stop) answer.wantsStop = true;
  else answer.objection = reason ?? "";
  if (effect === "feedback")
    return {
      ...answer,
      context: [reason, answer.context].filter(Boolean).join("\n") || "A hook objected to this result.",
    };
  if (effect === "retry" && statement.futile) return { decision: "continue", message: reason };
  // Context that would have sent the agent back by itself goes with the reason.
  if (effect === "retry" && answer.decision === "retry")
    return { ...answer, reason: [reason, answer.reason].filter(Boolean).join("\n") };
  if (effect) return { ...answer, decision: effect, reason: reason ?? answer.message };
  if (failure) {
    const message = `${failure.message.replace(/\.$/, "")} (its protocol does not let it block this event)`;
    return { decision: "continue", failure: { ...failure, message }, objection: answer.objection };
  }
  overrule(
    answer,
    `tried to block, which its protocol does not allow on this event${reason ? `: ${excerpt(reason)}` : ""}`,
  );
  return answer;
}
