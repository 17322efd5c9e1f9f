import { asText, type JsonObject } from "../../core/json.ts";
import { openCommon, SUBAGENT_END, TOOL_FAILURE, TOOL_SUCCESS, TURN_END } from "./firings.ts";
import type { Firing, Host, HostCall, HostReply, Ruling } from "./host.ts";
import { blockFields, blocks, jsonReply, permissionFields, withBlockingExit } from "./replies.ts";

/** Qwen Code also sends this event, with no prompt, after every batch of tool calls. That starts no turn. */
function readPrompt(fields: JsonObject): Firing[] {
  return asText(fields.prompt) || asText(fields.submitted_prompt) ? [{ event: "BeforeAgent", fields }] : [];
}

function replyOf(ruling: Ruling, call: HostCall): HostReply {
  // Around a tool, `continue: false` refuses just that call. Before it, another hook's allow can undo a block. After
  // it, a block does nothing.
  const refuses = call.hostEvent.endsWith("ToolUse") && blocks(ruling);
  const common = blockFields(refuses ? { ...ruling, decision: "stop" } : ruling);
  const reply = jsonReply(ruling, call, common, permissionFields(ruling, call.hostEvent));
  // On exit 2 only stderr is read, as JSON if it parses. A bare reason that happened to be JSON would not block.
  return withBlockingExit(reply, ruling, call, reply.stdout);
}

/** Qwen Code cuts a longer answer off, fails to parse it, and goes ahead. */
const MOST_BYTES_READ: number = 1024 * 1024;
/** An answer holds five texts at most, and JSON spends up to six bytes on a character. */
const KEPT_AT_EACH_END: number = 16_000;

function withoutMiddle(text: string): string {
  const cut = text.length - 2 * KEPT_AT_EACH_END;
  if (cut <= 0) return text;
  return `${text.slice(0, KEPT_AT_EACH_END)}\n[hookrail cut ${cut} characters here]\n${text.slice(-KEPT_AT_EACH_END)}`;
}

function shortened({ reason, context, messages, ...rest }: Ruling): Ruling {
  return {
    ...rest,
    reason: withoutMiddle(reason),
    context: [withoutMiddle(context.join("\n"))],
    messages: [withoutMiddle(messages.join("\n"))],
  };
}

export const qwen: Host = {
  title: "Qwen Code",
  dialect: "qwen",
  open: openCommon,
  allowCancelsAsk: true,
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
    const whole = replyOf(ruling, call);
    return Buffer.byteLength(whole.stdout) <= MOST_BYTES_READ ? whole : replyOf(shortened(ruling), call);
  },
};
