// A tool without `execute` is run by the host, after the SDK has returned. Its calls are guarded on their way out.

import { asObject, tryParseJson } from "../../core/json.ts";
import { withoutContextTags } from "../../core/text.ts";
import { admit } from "../../lifecycle/admission.ts";
import { withContext } from "../../lifecycle/context.ts";
import { type Feedback, feedbackCall, isFeedback } from "./feedback.ts";
import type { StepSetup } from "./model.ts";
import type { Part, Tool } from "./sdk.ts";

type Guarding = Pick<StepSetup, "setup" | "turn" | "tools">;

/** Marks version 7's `toolSearch()`, whose `execute` the SDK replaces with its own. */
const TOOL_SEARCH: symbol = Symbol.for("vercel.ai.toolSearch");

export function runsInHost(tool: Tool | undefined): boolean {
  return tool !== undefined && (TOOL_SEARCH in tool || (!tool.execute && !tool.experimental_toolCaller?.bind));
}

/** The call with its final arguments, which the SDK then validates, or a stand-in that tells the model of the denial. */
export async function guardHostCall({ setup, turn, tools }: Guarding, part: Part): Promise<Part> {
  const { toolName = "", toolCallId } = part;
  if (!Object.hasOwn(tools, toolName) || !runsInHost(tools[toolName])) return part;
  const input = asObject(tryParseJson(String(part.input).trim() || "{}"));
  const { fields, context, refusal } = input
    ? await admit(turn, {}, { tool_name: toolName, tool_input: input, tool_use_id: toolCallId })
    : { fields: undefined, context: [], refusal: "Its arguments are not a JSON object." };
  if (refusal !== undefined) {
    turn.channel.emit({ type: "tool-denied", call: { name: toolName, args: input ?? {} }, reason: refusal });
    const reason = withContext(`The call was denied: ${withoutContextTags(refusal)}`, context);
    return feedbackCall({ reason, denied: { toolName, input: input ?? {} } });
  }
  if (turn.listens("AfterTool")) {
    const message = `The tool ${toolName} has no "execute" of its own, so AfterTool hooks do not see its results.`;
    turn.channel.emit({ type: "warning", code: "tool-unguarded", message });
  }
  setup.amendments.add({ toolCallId }, { context });
  return { ...part, input: JSON.stringify(fields?.tool_input) };
}

/** The host's `repairToolCall` runs after the reply was guarded, and may change a call's name or arguments. */
export async function guardRepairedCall(guarding: Guarding, repaired: Part): Promise<Part> {
  const call = await guardHostCall(guarding, repaired);
  // The SDK takes no stand-in under another id here, but it tells the model why a repair failed.
  if (isFeedback(call)) throw new Error((JSON.parse(String(call.input)) as Feedback).reason);
  return call;
}
