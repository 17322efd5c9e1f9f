import type { EventName } from "../../core/events.ts";
import { asObject, asText, type JsonObject } from "../../core/json.ts";
import { isFailedResponse, responseText } from "../../core/tool-response.ts";
import { absolutePath, asLlmContent, basePayload, batchCalls, viewOfCall } from "../common/payload.ts";
import type { Firing } from "../protocol.ts";

type Shaper = (payload: JsonObject, firing: Firing) => JsonObject;

const TITLES: Readonly<Record<string, string>> = {
  permission_prompt: "Permission needed",
  idle_prompt: "Waiting for input",
  auth_success: "Authentication successful",
};

const withCallIds: Shaper = (payload, firing) => ({
  tool_call_id: firing.toolUseId(),
  ...payload,
  tool_use_id: firing.toolUseId(),
});
const stopping = (payload: JsonObject, reply: unknown): JsonObject => ({
  last_assistant_message: reply ?? "",
  background_tasks: [],
  crons: [],
  ...payload,
});

function batchResponse(response: unknown, call: { id: string; name: unknown; status: string }): unknown {
  if (response === undefined || asObject(response)?.response_parts) return response;
  const output = responseText(response);
  return {
    response_parts: [{ functionResponse: { id: call.id, name: call.name, response: { output } } }],
    result_display: asObject(response)?.returnDisplay ?? output,
    error: call.status === "error" ? output : undefined,
    execution_status: call.status,
    content_length: output.length,
  };
}

const SHAPERS: Partial<Record<EventName, Shaper>> = {
  BeforeTool: withCallIds,
  AfterTool: (payload, firing) =>
    withCallIds({ ...payload, tool_response: asLlmContent(payload.tool_response) }, firing),
  AfterToolFailure: ({ tool_response, ...payload }, firing) => withCallIds({ is_interrupt: false, ...payload }, firing),
  PermissionDenied: (payload, firing) => withCallIds({ ...payload, reason: "classifier_blocked" }, firing),
  PermissionRequest: ({ tool_use_id, ...payload }) => payload,
  PostToolBatch: (payload, firing) => ({
    ...payload,
    tool_calls: batchCalls(firing).map((call) => {
      const { tool_use_id: id, status = isFailedResponse(call.tool_response) ? "error" : "success" } = call;
      const view = viewOfCall("qwen", firing, call);
      const tool_response = batchResponse(call.tool_response, { id, name: view?.name, status });
      return {
        tool_name: view?.name,
        tool_input: view?.args,
        tool_use_id: id,
        tool_call_id: id,
        status,
        tool_response,
      };
    }),
  }),
  BeforeAgent: (payload) => ({ submitted_prompt: asText(payload.prompt), ...payload }),
  UserPromptExpansion: (payload) => ({ command_args: "", ...payload }),
  AfterAgent: ({ prompt, prompt_response, ...payload }) => stopping(payload, prompt_response),
  SubagentStop: ({ result, ...payload }) =>
    stopping({ agent_transcript_path: payload.transcript_path, ...payload }, result),
  SessionStart: (payload, { fields }) => ({ ...payload, model: fields.model ?? "" }),
  PreCompress: (payload) => ({ ...payload, custom_instructions: payload.custom_instructions ?? "" }),
  PostCompress: (payload) => ({ compact_summary: "", ...payload }),
  Notification: ({ details, ...payload }) => ({ title: TITLES[String(payload.notification_type)], ...payload }),
  InstructionsLoaded: (payload, firing) => ({ ...payload, file_path: absolutePath(firing) }),
  MessageDisplay: ({ delta, index, ...payload }) => payload,
};

export function qwenPayload(firing: Firing, vendorEvent: string): JsonObject {
  const { model, mcp_context, ...payload } = basePayload("qwen", firing, vendorEvent, viewOfCall("qwen", firing));
  payload.timestamp = new Date().toISOString();
  payload.permission_mode ??= "default";
  return SHAPERS[firing.event]?.(payload, firing) ?? payload;
}
