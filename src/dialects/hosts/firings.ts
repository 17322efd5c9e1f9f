// Reading payloads: what the hosts have in common.
import type { EventName } from "../../core/events.ts";
import { asObject, asText, type JsonObject, withoutUndefined } from "../../core/json.ts";
import { ToolNames } from "../../core/tool-names.ts";
import { responseText } from "../../core/tool-response.ts";
import type { ToolKind } from "../../core/tool-table.ts";
import type { Firing, Host, HostEvent } from "./host.ts";

const BUILT_IN: ToolNames = new ToolNames();

export function kindOfCall(fields: JsonObject): ToolKind | undefined {
  return BUILT_IN.kindOf(String(fields.tool_name));
}

/** Opens a payload in the layout that all but DotCraft use. Hosts send null for a field that we leave out. */
export const openCommon: Host["open"] = ({ hook_event_name, timestamp: _timestamp, ...rest }) => ({
  hostEvent: hook_event_name,
  fields: Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null)),
});

/** An event that differs from ours in the fields that `change` gives. `undefined` removes one. */
export function becomes(
  event: EventName,
  change: (fields: JsonObject) => JsonObject,
): Pick<HostEvent, "fires" | "read"> {
  return { fires: [event], read: (fields) => [{ event, fields: withoutUndefined({ ...fields, ...change(fields) }) }] };
}

/** Where the agent's last words are `last_assistant_message`. */
export const TURN_END: Pick<HostEvent, "fires" | "read"> = becomes("AfterAgent", (fields) => ({
  prompt_response: fields.last_assistant_message ?? "",
  last_assistant_message: undefined,
}));

export const SUBAGENT_END: Pick<HostEvent, "fires" | "read"> = becomes("SubagentStop", (fields) => ({
  result: fields.last_assistant_message,
  last_assistant_message: undefined,
}));

function madeNewFile(response: JsonObject | undefined): boolean {
  return (
    response?.type === "create" ||
    asObject(response?.returnDisplay)?.isNewFile === true ||
    /^(Successfully created|Created new file)/.test(asText(response?.llmContent) ?? "")
  );
}

/** Only a file tool says for certain which file it changed. */
function fileChangedBy(call: JsonObject): Firing[] {
  const { tool_input, tool_response, tool_use_id: _id, duration_ms: _ms, ...common } = call;
  const input = asObject(tool_input);
  const file_path = asText(input?.file_path ?? input?.notebook_path);
  if (!file_path || !["write", "edit", "notebook"].includes(kindOfCall(call) ?? "")) return [];
  const change_type = madeNewFile(asObject(tool_response)) ? "create" : "modify";
  return [{ event: "FileChanged", fields: { ...common, file_path, change_type } }];
}

export function afterSuccess(fields: JsonObject): Firing[] {
  return [{ event: "AfterTool", fields: { tool_response: "", ...fields } }, ...fileChangedBy(fields)];
}

/** Hosts send one event for a failed call. Hooks expect two, and the engine leaves out those that skip failures. */
export function afterFailure(fields: JsonObject): Firing[] {
  const { error: given, is_interrupt: _interrupted, ...call } = fields;
  const message = responseText(given ?? "");
  const response = asObject(call.tool_response) ?? { llmContent: message, returnDisplay: message };
  return [
    { event: "AfterToolFailure", fields: { ...fields, error: message } },
    { event: "AfterTool", fields: { ...call, tool_response: { error: { message }, ...response } } },
  ];
}

export const TOOL_SUCCESS: Pick<HostEvent, "fires" | "read"> = {
  fires: ["AfterTool", "FileChanged"],
  read: afterSuccess,
};

export const TOOL_FAILURE: Pick<HostEvent, "fires" | "read"> = {
  fires: ["AfterToolFailure", "AfterTool"],
  read: afterFailure,
};
