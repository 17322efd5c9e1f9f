import { type EventName, isToolEvent } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { onTarget, regexPattern } from "../common/matchers.ts";
import { asLlmContent, basePayload, viewOfCall } from "../common/payload.ts";
import type { EventRule, Firing, Grant, Protocol } from "../protocol.ts";

/** Rules for events that a vendor calls by our names. */
export function rulesByOurNames(grants: Partial<Record<EventName, readonly Grant[]>>): Record<string, EventRule> {
  return Object.fromEntries(
    Object.entries(grants).map(([event, granted]) => [event, { event: event as EventName, grants: granted }]),
  );
}

/** What Gemini CLI and Codely both send. */
export function geminiFamilyPayload(firing: Firing, vendorEvent: string): JsonObject {
  const call = viewOfCall("gemini", firing);
  const payload = basePayload("gemini", firing, vendorEvent, call);
  payload.timestamp = new Date().toISOString();
  if (call) Object.assign(payload, { mcp_context: call.mcp, tool_response: asLlmContent(payload.tool_response) });
  if (firing.event === "AfterAgent") payload.prompt ??= "";
  if (firing.event === "Notification") payload.details ??= {};
  return payload;
}

export const geminiProtocol: Protocol = {
  key: "gemini",
  family: "gemini",
  vocabulary: "gemini",
  toolAliases: new Map([["run_shell_command", ["shell"]]]),
  events: {
    SessionStart: { event: "SessionStart", grants: ["context"], fires: ({ source }) => source !== "compact" },
    ...rulesByOurNames({
      SessionEnd: [],
      BeforeAgent: ["deny", "stop", "context"],
      AfterAgent: ["retry", "stop", "clearContext"],
      BeforeModel: ["deny", "stop", "rewrite"],
      BeforeToolSelection: ["toolConfig"],
      AfterModel: ["deny", "stop", "rewrite"],
      BeforeTool: ["deny", "stop", "ask", "rewrite"],
      AfterTool: ["deny", "stop", "context", "rewrite", "tailToolCall"],
      PreCompress: [],
      Notification: [],
    }),
  },
  otherEvents: [],
  syntax: {
    types: ["command"],
    timeoutKey: "timeout",
    envKey: "env",
    timeoutUnitMs: () => 1,
    defaultTimeoutMs: () => 60_000,
    failsClosedOn: [],
    quotedPlaceholders: true,
    followsCwd: false,
    interpolation: "upper-case-headers",
    appendsInput: true,
    honoursOnce: () => false,
  },
  answers: {
    json: "whole",
    plainText: "message",
    rewriteKeys: ["tool_input"],
    approvals: [],
    suppressHidesMessage: false,
    deliversBackground: true,
  },
  conditions: "permission-rule",
  matcher: (text, event) =>
    onTarget("gemini", event, isToolEvent(event) ? regexPattern(text) : { test: (target) => target === text }),
  payload: (firing, vendorEvent) => {
    const { permission_mode, tool_use_id, agent_id, agent_type, prompt_id, model, duration_ms, ...payload } =
      geminiFamilyPayload(firing, vendorEvent);
    return payload;
  },
  projectVariables: ["GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"],
  variables: ({ session_id }) => ({ GEMINI_SESSION_ID: session_id }),
};
