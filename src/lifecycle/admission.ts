// Whether a tool call may run, and with which arguments.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../core/errors.ts";
import type { EventFields } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import { excerpt } from "../core/text.ts";
import { goesOn } from "../core/verdict.ts";
import { reasonOf } from "./channel.ts";
import type { Permission } from "./host.ts";
import { detailsOf } from "./question-details.ts";
import { touchesHooks } from "./self-protection.ts";
import type { HostTool } from "./tool-types.ts";
import type { Turn } from "./turn.ts";

export type CallFields = EventFields<"BeforeTool">;
export type Guarded = Omit<HostTool, "run">;

export interface Admission {
  fields: CallFields;
  context: string[];
  /** Why it may not run. */
  refusal?: string;
}

interface Assessment extends Admission {
  hostAsks?: boolean;
  /** Why a person must decide, whatever the host's policy says. */
  question?: string;
}

async function refuse(turn: Turn, { fields, context }: Admission, reason: string): Promise<Admission> {
  await turn.fire("PermissionDenied", { ...fields, reason });
  return { fields, context, refusal: reason };
}

async function permissionOf(turn: Turn, tool: Guarded, name: string, args: JsonObject): Promise<Permission> {
  try {
    const rules = [await turn.channel.host.policy?.({ name, args }), await tool.policy?.(args)];
    return rules.find((rule) => typeof rule === "object") ?? (rules.includes("ask") ? "ask" : "allow");
  } catch (error) {
    return { deny: `The host's policy failed: ${messageOf(error)}` };
  }
}

/** BeforeTool, then validation and policy on what it leaves. */
async function assess(turn: Turn, tool: Guarded, given: CallFields): Promise<Assessment> {
  const verdict = await turn.fire("BeforeTool", given);
  const { context, decision } = verdict;
  const fields = { ...given, tool_input: verdict.input.tool_input };
  if (decision !== "ask" && !goesOn(decision)) return { fields, context, refusal: reasonOf(verdict) };
  try {
    fields.tool_input = (await tool.validate?.(fields.tool_input)) ?? fields.tool_input;
  } catch (error) {
    return { fields, context, refusal: messageOf(error) };
  }
  const { tool_name: name, tool_input: args } = fields;
  const permission = await permissionOf(turn, tool, name, args);
  if (typeof permission === "object") return refuse(turn, { fields, context }, permission.deny);
  const { session, cwd } = turn.channel;
  const reasons = [decision === "ask" && reasonOf(verdict), touchesHooks(session.hooks, { name, args }, cwd)];
  const question = reasons.filter(Boolean).join("\n") || undefined;
  return { fields, context, hostAsks: permission === "ask" && decision !== "allow", question };
}

async function askPerson(turn: Turn, assessment: Assessment, approved: JsonObject | undefined): Promise<Admission> {
  const { fields, question } = assessment;
  const call = { name: fields.tool_name, args: fields.tool_input };
  if (isDeepStrictEqual(approved, call.args)) return assessment;
  if (!turn.channel.host.ask) {
    const why = approved
      ? `A hook changed the arguments after they were approved. To have them approved, call it with: ${JSON.stringify(call.args)}`
      : "This call needs a person's approval, and there is nobody to ask.";
    return refuse(turn, assessment, [question, why].filter(Boolean).join("\n"));
  }
  await announceQuestion(turn, fields, question);
  try {
    if (await turn.channel.ask({ call, reason: question, signal: turn.signal })) return assessment;
  } catch (error) {
    return refuse(turn, assessment, `The user could not be asked: ${messageOf(error)}`);
  }
  return refuse(turn, assessment, "The user did not allow this call.");
}

/** Notification, for a question that is about to be put to a person. */
export async function announceQuestion(turn: Turn, fields: CallFields, reason?: string): Promise<void> {
  await turn.fire("Notification", {
    notification_type: "ToolPermission",
    message: `${fields.tool_name} needs your permission${reason ? `: ${excerpt(reason)}` : ""}`,
    details: detailsOf(turn.channel.session.hooks.tools, fields),
  });
}

export async function admit(
  turn: Turn,
  tool: Guarded,
  given: CallFields,
  approved: boolean = false,
): Promise<Admission> {
  if (turn.block) return { fields: given, context: [], refusal: turn.block.message };
  if (turn.modelCall?.permits({ name: given.tool_name, mcp: tool.mcp }) === false) {
    return { fields: given, context: [], refusal: `The tool ${given.tool_name} was not offered for this request.` };
  }
  let assessment = await assess(turn, tool, given);
  if (assessment.refusal !== undefined || !(assessment.hostAsks || assessment.question)) return assessment;

  const verdict = await turn.fire("PermissionRequest", assessment.fields);
  if (!goesOn(verdict.decision)) return refuse(turn, assessment, reasonOf(verdict));
  const { tool_input } = verdict.input;
  if (!isDeepStrictEqual(tool_input, assessment.fields.tool_input)) {
    // The guards have not seen these arguments yet.
    const second = await assess(turn, tool, { ...given, tool_input });
    const context = [...new Set([...assessment.context, ...second.context])];
    assessment = { ...second, context, question: second.question ?? assessment.question };
    if (assessment.refusal !== undefined) return assessment;
  }
  const granted = verdict.decision === "allow" && isDeepStrictEqual(tool_input, assessment.fields.tool_input);
  if (!assessment.question && (granted || !assessment.hostAsks)) return assessment;
  return askPerson(turn, assessment, approved ? given.tool_input : undefined);
}
