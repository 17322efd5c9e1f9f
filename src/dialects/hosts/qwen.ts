import { asText, type JsonObject } from "../../core/json.ts";
import { openCommon, SUBAGENT_END, TOOL_FAILURE, TOOL_SUCCESS, TURN_END } from "./firings.ts";
import type { Firing, Host, HostCall, HostReply, Ruling } from "./host.ts";
import { blockFields, blocks, jsonReply, permissionFields, withBlockingExit } from "./replies.ts";

/** Qwen Code also sends this event, with no prompt, after every batch of tool calls. That starts no turn. */
function readPrompt(fields: JsonObject): Firing[] {
  return asText(fields.prompt) || asText(fields.submitted_prompt) ? [{ event: "BeforeAgent", fields }] : [];
}

export const qwen: Host = {
  title: "Qwen Code",
  dialect: "qwen",
  open: openCommon,
  events: {
    SessionStart: { fires: ["SessionStart"], obeys: ["context"] },
    SessionEnd: { fires: ["SessionEnd"], obeys: [], caveat: "not sent in headless runs" },
    SessionDelete: { fires: ["SessionDelete"], obeys: [] },
    InstructionsLoaded: { fires: ["InstructionsLoaded"], obeys: [] },
    UserPromptExpansion: { fires: ["UserPromptExpansion"], obeys: ["deny", "stop", "context"] },
    UserPromptSubmit: { fires: ["BeforeAgent"], read: readPrompt, obeys: ["deny", "stop", "context"] },
    // `continue: false` would make it go on.
    Stop: { ...TURN_END, obeys: ["retry"] },
    StopFailure: { fires: ["StopFailure"], obeys: [] },
    MessageDisplay: { fires: ["MessageDisplay"], obeys: [] },
    PreToolUse: { fires: ["BeforeTool"], obeys: ["deny", "ask"] },
    PermissionRequest: { fires: ["PermissionRequest"], obeys: ["deny"] },
    PermissionDenied: { fires: ["PermissionDenied"], obeys: [] },
    Notification: { fires: ["Notification"], obeys: [] },
    PostToolUse: { ...TOOL_SUCCESS, obeys: ["deny", "context"] },
    PostToolUseFailure: { ...TOOL_FAILURE, obeys: ["context"] },
    PostToolBatch: { fires: ["PostToolBatch"], obeys: ["deny", "context"] },
    TodoCreated: { fires: ["TodoCreated"], obeys: ["deny"] },
    TodoCompleted: { fires: ["TodoCompleted"], obeys: ["deny"] },
    SubagentStart: { fires: ["SubagentStart"], obeys: ["context"] },
    SubagentStop: { ...SUBAGENT_END, obeys: ["retry"] },
    PreCompact: { fires: ["PreCompress"], obeys: ["context"] },
    PostCompact: { fires: ["PostCompress"], obeys: [] },
  },
  reply(ruling: Ruling, call: HostCall): HostReply {
    // Around a tool, `continue: false` refuses just that call. Before it, another hook's allow can undo a block. After
    // it, a block does nothing.
    const refuses = call.hostEvent.endsWith("ToolUse") && blocks(ruling);
    const common = blockFields(refuses ? { ...ruling, decision: "stop" } : ruling);
    const reply = jsonReply(ruling, call, common, permissionFields(ruling, call.hostEvent));
    // On exit 2 only stderr is read, as JSON if it parses. A bare reason that happened to be JSON would not block.
    return withBlockingExit(reply, ruling, call, reply.stdout);
  },
};
