// The SDK's loop goes on only after a tool call. So a hook's retry becomes a call to a tool of ours, which the model
// is never offered and never sees: each request turns the pair of call and result back into what it stands for.
import { randomUUID } from "node:crypto";
import { asObject } from "../../core/json.ts";
import { type Message, type Part, partsOf, type Sdk, type Tool } from "./sdk.ts";

export const FEEDBACK_TOOL: string = "hook_feedback";

const LISTED: RegExp = new RegExp(`(, )?${FEEDBACK_TOOL}\\.$`);

export interface Feedback {
  reason: string;
  clearContext?: boolean;
  /** Set when this stands for a denied call to a tool that has no `execute` in which to refuse it. */
  denied?: { toolName: string; input: unknown };
}

/** The ids of the calls that we made. A model cannot speak in the user's voice by calling the tool itself. */
const RETRY_PREFIX: string = "hookrail_";

export function feedbackTool(sdk: Sdk): Tool {
  return {
    type: "dynamic",
    inputSchema: sdk.jsonSchema({ type: "object" }),
    execute(input) {
      const { reason, denied } = input as Feedback;
      if (denied) throw new Error(reason);
      return reason;
    },
  };
}

export function feedbackCall(feedback: Feedback): Part {
  const toolCallId = RETRY_PREFIX + randomUUID().replaceAll("-", "").slice(0, 24);
  return { type: "tool-call", toolCallId, toolName: FEEDBACK_TOOL, input: JSON.stringify(feedback) };
}

export function isFeedback({ toolName, toolCallId }: Part): boolean {
  return toolName === FEEDBACK_TOOL && toolCallId?.startsWith(RETRY_PREFIX) === true;
}

export function isRetry(part: Part): boolean {
  return isFeedback(part) && part.type === "tool-call" && !asObject(part.input)?.denied;
}

/** The SDK answers a call to an unknown tool with the list of tools, which ends in ours. */
function unlisted(part: Part): Part {
  const output = asObject(part.output);
  if (output?.type !== "error-text" || typeof output.value !== "string") return part;
  return { ...part, output: { ...output, value: output.value.replace(LISTED, ".") } };
}

export function withoutFeedback(messages: readonly Message[]): Message[] {
  const calls = new Map<string | undefined, Feedback>();
  let result: Message[] = [];
  for (const message of messages) {
    if (!partsOf(message).some(isFeedback)) {
      result.push(message.role === "tool" ? { ...message, content: partsOf(message).map(unlisted) } : message);
      continue;
    }
    const retries: Feedback[] = [];
    const content = partsOf(message).flatMap((part) => {
      if (!isFeedback(part)) return part;
      if (part.type === "tool-call") calls.set(part.toolCallId, part.input as Feedback);
      const feedback = calls.get(part.toolCallId);
      if (feedback?.denied)
        return { ...part, ...(part.type === "tool-call" ? feedback.denied : { toolName: feedback.denied.toolName }) };
      if (feedback && part.type === "tool-result") retries.push(feedback);
      return [];
    });
    if (content.length > 0) result.push({ ...message, content });
    for (const { reason, clearContext } of retries) {
      if (clearContext) result = result.filter(({ role }) => role === "system");
      result.push({ role: "user", content: [{ type: "text", text: reason }] });
    }
  }
  return result;
}
