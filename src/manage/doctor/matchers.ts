import type { Diagnostic } from "../../core/diagnostic.ts";
import { type EventName, isToolEvent, rowOf } from "../../core/events.ts";
import { didYouMean } from "../../core/suggest.ts";
import { DIALECTS, protocolOf } from "../../dialects/index.ts";
import { inWordsOf } from "../../dialects/values.ts";
import { type Patient, warning } from "./finding.ts";
import { examineToolMatcher } from "./tool-matchers.ts";

/** For the events whose matchers choose among a fixed set of values. */
const VALUES: Partial<Record<EventName, readonly string[]>> = {
  SessionStart: ["startup", "resume", "clear", "compact", "fork"],
  SessionEnd: ["exit", "clear", "logout", "prompt_input_exit", "resume", "bypass_permissions_disabled", "other"],
  PreCompress: ["manual", "auto"],
  PostCompress: ["manual", "auto"],
};
const MOST_ALTERNATIVES: number = 100;

/** The parts of `a|b`, `(a|b)` and `^(a|b)$`. None, for anything more involved. */
function alternativesOf(matcher: string): string[] {
  const bare = matcher.replace(/^\^?(\((\?:)?)?/, "").replace(/\)?\$?$/, "");
  return /[()[\]]/.test(bare) ? [] : bare.split("|", MOST_ALTERNATIVES).map((name) => name.replace(/^\^|\$$/g, ""));
}

export function examineMatcher(patient: Patient): Diagnostic[] {
  const { hook, tools } = patient;
  const text = hook.matcher?.trim() ?? "";
  if (text === "" || text === "*") return [];
  const protocol = protocolOf(hook);
  const matcher = protocol.matcher(text, hook.event);
  if (isToolEvent(hook.event)) return matcher.problem ? [] : examineToolMatcher(patient, alternativesOf(text));

  const { title } = DIALECTS[hook.dialect];
  const { target } = rowOf(hook.event);
  if (!target) {
    const message = `${hook.vendorEvent} has nothing to match, so "${text}" is ignored and the hook always runs. Remove the matcher.`;
    return text === ".*" || matcher.problem ? [] : [warning(hook, "matcher", "ignored-matcher", message)];
  }
  const values = VALUES[hook.event];
  if (!values || matcher.problem) return [];
  const spelled = (value: string): string =>
    String(inWordsOf(protocol.vocabulary ?? "gemini", hook.event, { [target]: value })[target]);
  const known = [...new Set(values.map(spelled))];
  if (!values.some((value) => matcher.test({ [target]: value }, tools))) {
    const fix = didYouMean(text, known) || (text === ".*" ? ' For all of them, write "*".' : "");
    const message = `The matcher "${text}" can never match: on ${hook.vendorEvent}, ${title} takes exactly one of ${known.join(", ")}.${fix}`;
    return [warning(hook, "matcher", "dead-matcher", message)];
  }
  return alternativesOf(text).flatMap((name) => {
    const hint = /^\w+$/.test(name) && !known.includes(name) ? didYouMean(name, known) : "";
    return hint
      ? warning(hook, "matcher", "dead-matcher", `${hook.vendorEvent} has no ${target} "${name}".${hint}`)
      : [];
  });
}
