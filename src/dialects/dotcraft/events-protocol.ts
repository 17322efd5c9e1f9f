// The `Hooks.Events` format of config.json.
import { isToolEvent } from "../../core/events.ts";
import { responseText } from "../../core/tool-response.ts";
import { MATCH_ALL, onTarget, regexPattern } from "../common/matchers.ts";
import { viewOfCall } from "../common/payload.ts";
import type { Protocol } from "../protocol.ts";

export const craftEventsProtocol: Protocol = {
  key: "dotcraft-events",
  family: "dotcraft-events",
  vocabulary: "dotcraft",
  events: {
    BeforeToolCall: { event: "BeforeTool", grants: ["deny"] },
    AfterToolCall: { event: "AfterTool", grants: [] },
    BeforeTurn: { event: "BeforeAgent", grants: ["deny"] },
    AfterTurn: { event: "AfterAgent", grants: [] },
    BeforeAutomationTask: { event: "BeforeAutomationTask", grants: ["deny"] },
    AfterAutomationTask: { event: "AfterAutomationTask", grants: [] },
  },
  otherEvents: [],
  syntax: {
    types: ["command"],
    defaultType: "command",
    timeoutKey: "timeoutSeconds",
    envKey: "environmentVariables",
    timeoutUnitMs: () => 1000,
    defaultTimeoutMs: () => 30_000,
    failsClosedOn: ["BeforeTool", "BeforeAgent", "BeforeAutomationTask"],
    quotedPlaceholders: false,
    followsCwd: false,
    interpolation: "headers",
    appendsInput: false,
    honoursOnce: () => false,
  },
  answers: {
    json: "none",
    plainText: "log",
    rewriteKeys: [],
    approvals: [],
    suppressHidesMessage: false,
    deliversBackground: false,
  },
  conditions: "dotcraft",
  serial: true,
  matcher: (text, event) => (isToolEvent(event) ? onTarget("dotcraft", event, regexPattern(text, true)) : MATCH_ALL),
  payload: (firing, vendorEvent) => {
    const { event, fields } = firing;
    const call = viewOfCall("dotcraft", firing);
    return {
      event: vendorEvent,
      workspace: firing.projectDir,
      sessionId: fields.session_id,
      toolName: call?.name,
      arguments: call?.args,
      result: event === "AfterTool" ? responseText(fields.tool_response) : undefined,
      prompt: event === "BeforeAgent" ? fields.prompt : undefined,
      taskId: fields.task_id,
      title: fields.title,
      status: fields.status,
      summary: fields.prompt_response ?? fields.summary,
    };
  },
  projectVariables: ["DOTCRAFT_WORKSPACE_ROOT", "CLAUDE_PROJECT_DIR"],
  variables: () => ({}),
};
