// What the engine does for a module hook, for one module alone and with no settings behind it.
import { checkEvent } from "../core/check-event.ts";
import type { EventName } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import type { Outcome } from "../core/outcome.ts";
import { ToolNames } from "../core/tool-names.ts";
import { goesOn, type Verdict } from "../core/verdict.ts";
import { readAnswer } from "../dialects/answers/read.ts";
import { moduleProtocol as protocol } from "../dialects/hookrail/protocol.ts";
import type { Firing as HostFiring } from "../dialects/hosts/index.ts";
import type { Firing } from "../dialects/protocol.ts";
import { checkLimits } from "../engine/firing.ts";
import { emptyVerdict } from "../engine/merge.ts";
import { grantsOf } from "../engine/select.ts";
import { unjudged } from "./unjudged.ts";

/** Rejects with a UsageError if the event lacks a field, or is past the limits. */
export async function verdictOf(
  name: string,
  given: HostFiring,
  run: (event: EventName, payload: JsonObject) => Promise<Outcome>,
): Promise<Verdict> {
  const { event } = given;
  checkEvent(event, given.fields);
  checkLimits(event, given.fields);
  const projectDir = process.cwd();
  const fields = { session_id: "", transcript_path: "", cwd: projectDir, ...given.fields };
  const toolUseId = (): string => String(given.fields.tool_use_id ?? "");
  const firing: Firing = { event, fields, projectDir, tools: new ToolNames(), toolUseId };
  const payload = protocol.payload(firing, event, { scope: "project" });
  const rule = protocol.events[event];
  const answer = readAnswer(
    await run(event, payload),
    { firing, protocol, payload },
    rule ? grantsOf(rule, fields) : [],
  );

  const { decision, failure, context, message, overruled, toolConfig, tailToolCall, clearContext } = answer;
  if (failure) return unjudged(given, `Hook "${name}" ${failure.message}`);
  return {
    ...emptyVerdict({ ...given.fields, ...answer.rewrites }),
    decision,
    reason: goesOn(decision) ? undefined : (answer.reason ?? `Hook "${name}" gave no reason.`),
    context: context === undefined ? [] : [context],
    messages: message === undefined ? [] : [message],
    warnings: overruled ? [{ code: "ignored", message: `Hook "${name}" ${overruled}.` }] : [],
    toolConfig: toolConfig && { ...toolConfig, mode: toolConfig.mode ?? "AUTO" },
    tailToolCall,
    clearContext,
  };
}
