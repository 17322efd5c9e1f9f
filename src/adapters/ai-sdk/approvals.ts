// The SDK's own approval settings and messages, read as the host's policy.
import { asObject, asText } from "../../core/json.ts";
import type { ToolCall } from "../../core/verdict.ts";
import type { Permission } from "../../lifecycle/index.ts";
import { FEEDBACK_TOOL } from "./feedback.ts";
import { runsInHost } from "./host-calls.ts";
import {
  type Approval,
  type CallOptions,
  type Execution,
  type Message,
  type Part,
  partsOf,
  type Tools,
} from "./sdk.ts";

function permissionOf(approval: Approval): Permission {
  const { type, reason } = typeof approval === "object" ? approval : { type: approval, reason: undefined };
  if (type === "denied") return { deny: reason ?? "The host does not allow this call." };
  return type === "user-approval" ? "ask" : "allow";
}

/** In the SDK's own order: a `toolApproval` function, then the tool's entry in it, then `needsApproval`. */
export async function hostPermission(
  options: CallOptions,
  name: string,
  input: unknown,
  execution: Execution,
): Promise<Permission> {
  const { toolApproval, tools, toolsContext, runtimeContext } = options;
  const { toolCallId, messages, context } = execution;
  if (typeof toolApproval === "function") {
    const toolCall = { type: "tool-call", toolCallId, toolName: name, input };
    return permissionOf(await toolApproval({ toolCall, tools, toolsContext, messages, runtimeContext }));
  }
  const own = toolApproval && Object.hasOwn(toolApproval, name) ? toolApproval[name] : undefined;
  if (typeof own === "function")
    return permissionOf(await own(input, { toolCallId, messages, toolContext: context, runtimeContext }));
  if (own) return permissionOf(own);
  const needsApproval = tools?.[name]?.needsApproval;
  return (typeof needsApproval === "function" ? await needsApproval(input, execution) : needsApproval)
    ? "ask"
    : "allow";
}

export interface Answered {
  id: string | undefined;
  call: ToolCall;
  approved: boolean;
  reason: string | undefined;
}

/** The approval requests that a person has answered in the last message. */
export function answeredIn(messages: readonly Message[]): Answered[] {
  const last = messages.at(-1);
  const responses = last ? partsOf(last).filter(({ type }) => type === "tool-approval-response") : [];
  const earlier: Part[] = responses.length > 0 ? messages.flatMap(partsOf) : [];
  return responses.flatMap(({ approvalId, approved, reason }) => {
    const request = earlier.findLast((part) => part.type === "tool-approval-request" && part.approvalId === approvalId);
    const call = earlier.findLast((part) => part.type === "tool-call" && part.toolCallId === request?.toolCallId);
    if (!call || request?.isAutomatic) return [];
    return { id: call.toolCallId, call: callOf(call), approved: approved === true, reason: asText(reason) };
  });
}

/** Hooks take an object, so any other input is wrapped in one. */
export function callOf({ toolName = "", input }: Pick<Part, "toolName" | "input">): ToolCall {
  return { name: toolName, args: asObject(input) ?? { input } };
}

/** With `ask`, the lifecycle applies the host's approval settings to the tools that it runs, after BeforeTool. */
export function approvalsLeftToSdk(
  approval: NonNullable<CallOptions["toolApproval"]>,
  tools: Tools,
  asks: boolean,
): CallOptions["toolApproval"] {
  const isOurs = (name: string): boolean =>
    name === FEEDBACK_TOOL || (asks && tools[name]?.execute !== undefined && !runsInHost(tools[name]));
  if (typeof approval !== "function")
    return Object.fromEntries(Object.entries(approval).filter(([name]) => !isOurs(name)));
  return (request) => (isOurs((request.toolCall as Part).toolName ?? "") ? undefined : approval(request));
}
