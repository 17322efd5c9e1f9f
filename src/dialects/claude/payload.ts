import type { EventName } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import type { ToolView } from "../../core/tool-names.ts";
import { responseText } from "../../core/tool-response.ts";
import { absolutePath, basePayload, batchCalls, viewOfCall } from "../common/payload.ts";
import type { Firing } from "../protocol.ts";
import { claudeResponse } from "./responses.ts";

type Shaper = (payload: JsonObject, firing: Firing, call: ToolView | undefined) => JsonObject;

const FILE_EVENTS: Readonly<Record<string, string>> = { create: "add", delete: "unlink" };

const withMode = (payload: JsonObject): JsonObject => ({ permission_mode: "default", ...payload });
const withCallId: Shaper = (payload, firing) => withMode({ ...payload, tool_use_id: firing.toolUseId() });
const stopping = (payload: JsonObject, reply: unknown): JsonObject =>
  withMode({ background_tasks: [], session_crons: [], last_assistant_message: reply ?? "", ...payload });

const SHAPERS: Partial<Record<EventName, Shaper>> = {
  BeforeTool: withCallId,
  PermissionDenied: (payload, firing, call) => withCallId({ reason: "", ...payload }, firing, call),
  PermissionRequest: ({ tool_use_id, ...payload }) => withMode({ permission_suggestions: [], ...payload }),
  AfterTool: (payload, firing, call) =>
    withCallId({ ...payload, tool_response: call && claudeResponse(call, payload.tool_response) }, firing, call),
  AfterToolFailure: ({ tool_response, ...payload }, firing, call) =>
    withCallId({ is_interrupt: false, ...payload }, firing, call),
  PostToolBatch: (payload, firing) =>
    withMode({
      ...payload,
      tool_calls: batchCalls(firing).map((call) => {
        const view = viewOfCall("claude", firing, call);
        const tool_response = call.tool_response === undefined ? undefined : responseText(call.tool_response);
        return { tool_name: view?.name, tool_input: view?.args, tool_use_id: call.tool_use_id, tool_response };
      }),
    }),
  BeforeAgent: withMode,
  UserPromptExpansion: (payload) => withMode({ expansion_type: "slash_command", command_args: "", ...payload }),
  AfterAgent: ({ prompt, prompt_response, ...payload }) => stopping(payload, prompt_response),
  SubagentStop: ({ result, ...payload }) => stopping({ agent_transcript_path: "", ...payload }, result),
  PreCompress: (payload) => ({ ...payload, custom_instructions: payload.custom_instructions || null }),
  PostCompress: (payload) => ({ compact_summary: "", ...payload }),
  Notification: ({ details, ...payload }) => payload,
  InstructionsLoaded: (payload, firing) => ({ ...payload, file_path: absolutePath(firing) }),
  FileChanged: ({ change_type, tool_name, metadata, ...payload }, firing) => ({
    ...payload,
    file_path: absolutePath(firing),
    event: FILE_EVENTS[String(change_type)] ?? "change",
  }),
  MessageDisplay: ({ displayed_text, is_final, ...payload }) => ({
    turn_id: payload.prompt_id ?? payload.message_id,
    index: 0,
    delta: displayed_text,
    final: is_final,
    ...payload,
  }),
};

export function claudePayload(firing: Firing, vendorEvent: string): JsonObject {
  const call = viewOfCall("claude", firing);
  const { timestamp, mcp_context, ...payload } = basePayload("claude", firing, vendorEvent, call);
  if (call?.mcp) payload.mcp_server ??= { name: call.mcp.server_name };
  return SHAPERS[firing.event]?.(payload, firing, call) ?? payload;
}
