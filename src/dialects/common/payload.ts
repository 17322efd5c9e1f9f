import { resolve } from "node:path";
import type { BatchCall, McpContext } from "../../core/events.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import type { ToolView } from "../../core/tool-names.ts";
import { responseText } from "../../core/tool-response.ts";
import type { Vocabulary } from "../../core/tool-table.ts";
import type { Firing } from "../protocol.ts";
import { inWordsOf } from "../values.ts";

/** The tool call in `fields`, which are the event's own or one call of a batch. */
export function viewOfCall(
  vocabulary: Vocabulary,
  firing: Firing,
  fields: JsonObject = firing.fields,
): ToolView | undefined {
  const { tool_name: name, tool_input: args, mcp_context } = fields;
  if (typeof name !== "string" || !isObject(args)) return undefined;
  return firing.tools.view(
    vocabulary,
    { name, args },
    { mcp: mcp_context as McpContext | undefined, cwd: firing.fields.cwd },
  );
}

/** The event in a vocabulary's names and words, from which each vendor's payload adds and drops fields. */
export function basePayload(
  vocabulary: Vocabulary,
  firing: Firing,
  vendorEvent: string,
  call: ToolView | undefined,
): JsonObject {
  const { event, fields, tools } = firing;
  const payload = inWordsOf(vocabulary, event, fields);
  payload.hook_event_name = vendorEvent;
  const { tool_name, original_request_name: first } = fields;
  if (typeof tool_name === "string") payload.tool_name = call?.name ?? tools.nameIn(vocabulary, tool_name);
  if (typeof first === "string") payload.original_request_name = tools.nameIn(vocabulary, first);
  if (call) payload.tool_input = call.args;
  return payload;
}

export function batchCalls(firing: Firing): (BatchCall & JsonObject & { tool_use_id: string })[] {
  const calls = firing.fields.tool_calls as (BatchCall & JsonObject)[];
  return calls.map((call, index) => ({ ...call, tool_use_id: call.tool_use_id ?? `${firing.toolUseId()}_${index}` }));
}

export function absolutePath({ fields }: Firing): string {
  return resolve(fields.cwd, String(fields.file_path));
}

/** A result as Gemini CLI, Codely and Qwen Code send it. */
export function asLlmContent(response: unknown): unknown {
  if (response === undefined || (isObject(response) && "llmContent" in response)) return response;
  const text = responseText(response);
  const error = isObject(response) ? response.error : undefined;
  return {
    llmContent: text,
    returnDisplay: text,
    error: typeof error === "string" ? { message: error } : error || undefined,
  };
}

/** Whether an automatic check refused the call. Claude Code and Qwen Code report no other refusal. */
export function refusedAutomatically({ permission_mode, reason }: JsonObject): boolean {
  return permission_mode === "auto" || String(reason).startsWith("classifier_");
}
