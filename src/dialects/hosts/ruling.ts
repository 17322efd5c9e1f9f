// From verdicts to what one host can be told. Nothing that the host would drop is dropped in silence.
import { isDeepStrictEqual } from "node:util";
import { changesBetween } from "../../core/changes.ts";
import { type Rewritable, rowOf } from "../../core/events.ts";
import { asObject, type JsonObject } from "../../core/json.ts";
import { excerpt } from "../../core/text.ts";
import { responseText } from "../../core/tool-response.ts";
import type { Decision, Verdict } from "../../core/verdict.ts";
import type { Effect, Firing, HostCall, Ruling } from "./host.ts";

const STRONGEST_FIRST: readonly Ruling["decision"][] = ["stop", "deny", "retry", "ask"];

function rewritesOf({ event, fields }: Firing, { input }: Verdict): [Rewritable, unknown][] {
  const after: JsonObject = input;
  return (rowOf(event).rewrites ?? [])
    .filter((key) => after[key] !== undefined && !isDeepStrictEqual(after[key], fields[key]))
    .map((key) => [key, after[key]]);
}

/** An `allow` becomes `continue`: approval given under one vendor's rules is not approval under another's. */
export function rulingOf({ firings }: HostCall, verdicts: readonly Verdict[]): Ruling {
  const saying = (decision: Decision): Verdict[] => verdicts.filter((verdict) => verdict.decision === decision);
  const decision = STRONGEST_FIRST.find((strong) => saying(strong).length > 0) ?? "continue";
  const reasons =
    decision === "continue" ? [] : saying(decision).map(({ reason }) => reason?.trim() || "A hook objected.");
  const notices = verdicts.flatMap(({ messages, warnings }) => [
    ...messages,
    ...warnings.map(({ message }) => `hookrail: ${message}`),
  ]);
  return {
    decision,
    reason: [...new Set(reasons)].join("\n"),
    context: verdicts.flatMap((verdict) => verdict.context),
    messages: [...new Set(notices)],
    rewrites: Object.fromEntries(
      verdicts.flatMap((verdict, at) => (firings[at] ? rewritesOf(firings[at], verdict) : [])),
    ),
    toolConfig: verdicts.find((verdict) => verdict.toolConfig)?.toolConfig,
    tailToolCall: verdicts.find((verdict) => verdict.tailToolCall)?.tailToolCall,
    clearContext: verdicts.some((verdict) => verdict.clearContext) || undefined,
  };
}

export interface Audience {
  title: string;
  obeys: readonly Effect[];
  call: HostCall;
}

/** Why the action cannot go ahead as the hooks want it, if it cannot. */
function obstacle(ruling: Ruling, { title, obeys, call }: Audience): string | undefined {
  const [field, value] = Object.entries(ruling.rewrites).find(([key]) => !obeys.includes(key as Effect)) ?? [];
  // The reason takes the result's place, so the model still gets what the hooks left of it.
  if (field === "tool_response") return `A hook changed this result. It now reads:\n${responseText(value)}`;
  if (field) {
    // Only names: the new values may be secrets that the model was never meant to see.
    const keys = [...changesBetween(asObject(call.fields[field]) ?? {}, asObject(value) ?? {}).keys()];
    return `A hook changed ${field} (${keys.join(", ")}). ${title} would ignore the change, so the call was blocked.`;
  }
  if (ruling.tailToolCall && !obeys.includes("tailToolCall")) {
    return `A hook replaced this result with a call to ${ruling.tailToolCall.name}, which ${title} cannot make for it.`;
  }
  if (ruling.decision === "ask" && !obeys.includes("ask")) {
    return `A hook wants a person to approve this, and cannot ask through ${title}: ${ruling.reason}`;
  }
  return undefined;
}

function withNotice(ruling: Ruling, notice: string): Ruling {
  return { ...ruling, messages: [...ruling.messages, `hookrail: ${excerpt(notice, 500)}`] };
}

function withObeyedDecision(ruling: Ruling, { title, obeys, call }: Audience): Ruling {
  const { decision, reason } = ruling;
  if (decision === "continue" || obeys.includes(decision)) return ruling;
  if (decision === "stop" && obeys.includes("deny")) {
    return withNotice(
      { ...ruling, decision: "deny" },
      `a hook ended the run, but ${title} can only be denied this step.`,
    );
  }
  const passed: Ruling = { ...ruling, decision: "continue", reason: "" };
  // The turn ends there by itself.
  if (decision === "stop" && obeys.includes("retry")) return { ...passed, messages: [...ruling.messages, reason] };
  const context = obeys.includes("context") ? [...ruling.context, reason] : ruling.context;
  return withNotice(
    { ...passed, context },
    `${title} cannot obey a hook's ${decision} on ${call.hostEvent}: ${reason}`,
  );
}

/** What cannot be honoured becomes a deny. Where the host takes no deny, or only extras are lost, the user is told. */
export function fitRuling(wanted: Ruling, audience: Audience): Ruling {
  const { title, obeys, call } = audience;
  const goesAhead = wanted.decision === "continue" || wanted.decision === "ask";
  const reason = goesAhead ? obstacle(wanted, audience) : undefined;
  const blocked: Ruling = { ...wanted, rewrites: {}, tailToolCall: undefined };
  let ruling = reason ? { ...blocked, decision: "deny" as const, reason } : goesAhead ? wanted : blocked;
  ruling = withObeyedDecision(ruling, audience);
  if (ruling.context.length > 0 && !obeys.includes("context")) {
    const notice = `${title} gives the model no context on ${call.hostEvent}: ${ruling.context.join("\n")}`;
    ruling = withNotice({ ...ruling, context: [] }, notice);
  }
  if (ruling.clearContext && !obeys.includes("clearContext")) {
    ruling = withNotice({ ...ruling, clearContext: undefined }, `a hook cannot clear the context of ${title}.`);
  }
  return ruling;
}
