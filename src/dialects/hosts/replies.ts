// Writing answers: what the hosts have in common.
import { type JsonObject, withoutUndefined } from "../../core/json.ts";
import type { HostCall, HostReply, Ruling } from "./host.ts";

/** `specific` is the content of `hookSpecificOutput`. An answer with nothing in it is no output at all. */
export function jsonReply(ruling: Ruling, call: HostCall, common: JsonObject, specific: JsonObject = {}): HostReply {
  const own = withoutUndefined({ additionalContext: ruling.context.join("\n") || undefined, ...specific });
  const output = JSON.stringify({
    ...common,
    systemMessage: ruling.messages.join("\n") || undefined,
    hookSpecificOutput: Object.keys(own).length > 0 ? { hookEventName: call.hostEvent, ...own } : undefined,
  });
  return { stdout: output === "{}" ? "" : `${output}\n`, stderr: "", code: 0 };
}

export function blocks({ decision }: Ruling): boolean {
  return decision === "deny" || decision === "retry" || decision === "stop";
}

export function stopFields({ decision, reason }: Ruling): JsonObject {
  return decision === "stop" ? { continue: false, stopReason: reason } : {};
}

/** `block` is the one word for it that every host knows. */
export function blockFields(ruling: Ruling): JsonObject {
  return blocks(ruling) ? { decision: "block", reason: ruling.reason, ...stopFields(ruling) } : {};
}

/** The `hookSpecificOutput` of Claude Code's and Qwen Code's two permission events. */
export function permissionFields(ruling: Ruling, hostEvent: string): JsonObject {
  if (ruling.decision === "continue") return {};
  if (hostEvent === "PermissionRequest") {
    return { decision: { behavior: "deny", message: ruling.reason, interrupt: ruling.decision === "stop" } };
  }
  if (hostEvent !== "PreToolUse") return {};
  return { permissionDecision: blocks(ruling) ? "deny" : "ask", permissionDecisionReason: ruling.reason };
}

/**
 * Hosts lose a JSON deny if the user's shell prints a line first. Exit 2 survives that, so a refused tool call or
 * prompt gets both.
 */
export function withBlockingExit(reply: HostReply, ruling: Ruling, call: HostCall, stderr: string): HostReply {
  const event = call.firings[0]?.event;
  return blocks(ruling) && (event === "BeforeTool" || event === "BeforeAgent") ? { ...reply, stderr, code: 2 } : reply;
}
