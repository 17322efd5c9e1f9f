import { asObject, isObject, type JsonObject } from "../../core/json.ts";
import { responseText, withResponseText } from "../../core/tool-response.ts";
import { becomes, kindOfCall, openCommon, SUBAGENT_END, TOOL_FAILURE, TOOL_SUCCESS, TURN_END } from "./firings.ts";
import type { Host, HostCall, HostReply, Ruling } from "./host.ts";
import { blockFields, blocks, jsonReply, permissionFields, stopFields, withBlockingExit } from "./replies.ts";

const CHANGE_TYPES: Readonly<Record<string, string>> = { add: "create", change: "modify", unlink: "delete" };

/** Claude Code ignores, without a word, a new result that lacks the shape of a built-in tool's own. */
function inShapeOf(call: JsonObject, result: unknown): unknown {
  const original = call.tool_response;
  if (!isObject(original) || String(call.tool_name).startsWith("mcp__")) return result;
  const fits = (value: unknown): boolean => isObject(value) && Object.keys(original).every((key) => key in value);
  return [result, withResponseText(original, responseText(result))].find(fits);
}

function afterTool(ruling: Ruling, call: HostCall): HostReply {
  const { fields } = call;
  const wanted = blocks(ruling) ? withResponseText(fields.tool_response, ruling.reason) : ruling.rewrites.tool_response;
  const updatedToolOutput = wanted === undefined ? undefined : inShapeOf(fields, wanted);
  // What these tools return, the model wrote itself.
  const harmless = ["write", "edit", "notebook", "todos"].includes(kindOfCall(fields) ?? "");
  if (wanted === undefined || updatedToolOutput !== undefined || harmless) {
    return jsonReply(ruling, call, blockFields(ruling), { updatedToolOutput });
  }
  const reason = `A hook withheld the result of ${fields.tool_name}, which Claude Code cannot replace. ${ruling.reason}`;
  return jsonReply(ruling, call, blockFields({ ...ruling, decision: "stop", reason: reason.trim() }));
}

export const claude: Host = {
  title: "Claude Code",
  dialect: "claude",
  open: openCommon,
  events: {
    SessionStart: { fires: ["SessionStart"], obeys: ["context"] },
    SessionEnd: { fires: ["SessionEnd"], obeys: [] },
    InstructionsLoaded: { fires: ["InstructionsLoaded"], obeys: [] },
    UserPromptExpansion: { fires: ["UserPromptExpansion"], obeys: ["deny", "stop", "context"] },
    UserPromptSubmit: { fires: ["BeforeAgent"], obeys: ["deny", "stop", "context"] },
    Stop: { ...TURN_END, obeys: ["retry", "stop"] },
    StopFailure: { fires: ["StopFailure"], obeys: [] },
    MessageDisplay: {
      ...becomes("MessageDisplay", ({ delta, final }) => ({ displayed_text: delta, is_final: final })),
      obeys: [],
      caveat: "displayed_text holds only the newest lines",
    },
    PreToolUse: { fires: ["BeforeTool"], obeys: ["deny", "stop", "ask", "context", "tool_input"] },
    PermissionRequest: { fires: ["PermissionRequest"], obeys: ["deny", "stop"] },
    PermissionDenied: { fires: ["PermissionDenied"], obeys: [] },
    Notification: { fires: ["Notification"], obeys: [] },
    PostToolUse: { ...TOOL_SUCCESS, obeys: ["deny", "stop", "context", "tool_response"] },
    PostToolUseFailure: { ...TOOL_FAILURE, obeys: ["context"] },
    PostToolBatch: { fires: ["PostToolBatch"], obeys: ["deny", "stop", "context"] },
    // A watcher of named files, whoever writes them. Ours comes from PostToolUse.
    FileChanged: {
      ...becomes("FileChanged", ({ event }) => ({
        change_type: CHANGE_TYPES[String(event)] ?? "modify",
        tool_name: "",
      })),
      obeys: [],
      redundant: true,
    },
    SubagentStart: { fires: ["SubagentStart"], obeys: ["context"] },
    SubagentStop: { ...SUBAGENT_END, obeys: ["retry", "stop"] },
    PreCompact: { fires: ["PreCompress"], obeys: ["deny"] },
    PostCompact: { fires: ["PostCompress"], obeys: [] },
  },
  reply(ruling: Ruling, call: HostCall): HostReply {
    const { hostEvent } = call;
    if (hostEvent === "PostToolUse") return afterTool(ruling, call);
    // On the stop events a block means "go on", and on PermissionRequest it is not read.
    const onlyStops = hostEvent === "PermissionRequest" || (hostEvent.endsWith("Stop") && ruling.decision === "stop");
    const specific = { ...permissionFields(ruling, hostEvent), updatedInput: asObject(ruling.rewrites.tool_input) };
    const reply = jsonReply(ruling, call, onlyStops ? stopFields(ruling) : blockFields(ruling), specific);
    return withBlockingExit(reply, ruling, call, ruling.reason);
  },
};
