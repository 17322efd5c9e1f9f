import type { EventName } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { isFailedResponse } from "../../core/tool-response.ts";
import { exactNames, onTarget, type Pattern, regexPattern } from "../common/matchers.ts";
import { refusedAutomatically } from "../common/payload.ts";
import type { Matcher, Protocol } from "../protocol.ts";
import { inWordsOf } from "../values.ts";
import { claudePayload } from "./payload.ts";

export const callSucceeded = ({ tool_response }: JsonObject): boolean => !isFailedResponse(tool_response);

const DEFAULT_SECONDS: Readonly<Record<string, number>> = {
  prompt: 30,
  agent: 60,
  BeforeAgent: 30,
  MessageDisplay: 10,
  SessionEnd: 1.5,
};
const MODEL_HOOK_EVENTS: readonly EventName[] = [
  "BeforeTool",
  "AfterTool",
  "AfterToolFailure",
  "PostToolBatch",
  "PermissionRequest",
  "PermissionDenied",
  "BeforeAgent",
  "UserPromptExpansion",
  "AfterAgent",
  "SubagentStop",
];

export function claudePattern(text: string, event: EventName): Pattern {
  const plain = event === "FileChanged" || event === "StopFailure" ? /^[\w|]+$/ : /^[\w\- ,|]+$/;
  // "Task" is the subagent tool's former name, which Claude Code still accepts.
  return plain.test(text)
    ? exactNames(text.replace(/(^|[|,]) *Task *(?=$|[|,])/, "$&|Agent"), /[|,]/)
    : regexPattern(text);
}

function claudeMatcher(text: string, event: EventName): Matcher {
  const pattern = claudePattern(text, event);
  if (event !== "InstructionsLoaded") return onTarget("claude", event, pattern);
  return {
    problem: pattern.problem,
    test: (fields) => pattern.test(String(inWordsOf("claude", event, fields).load_reason)),
  };
}

export const claudeProtocol: Protocol = {
  key: "claude",
  family: "claude",
  vocabulary: "claude",
  events: {
    PreToolUse: { event: "BeforeTool", grants: ["deny", "stop", "ask", "allow", "context", "rewrite"] },
    PermissionRequest: { event: "PermissionRequest", grants: ["deny", "stop", "allow", "rewrite"] },
    PermissionDenied: { event: "PermissionDenied", grants: [], fires: refusedAutomatically },
    PostToolUse: { event: "AfterTool", grants: ["feedback", "stop", "context", "rewrite"], fires: callSucceeded },
    PostToolUseFailure: { event: "AfterToolFailure", grants: ["feedback", "stop", "context"] },
    PostToolBatch: { event: "PostToolBatch", grants: ["halt", "stop", "context"] },
    UserPromptSubmit: { event: "BeforeAgent", grants: ["deny", "stop", "context", "text-context"] },
    UserPromptExpansion: { event: "UserPromptExpansion", grants: ["deny", "stop", "context", "text-context"] },
    Stop: { event: "AfterAgent", grants: ["retry", "stop", "context-retries"] },
    StopFailure: { event: "StopFailure", grants: [], fires: ({ error }) => error !== "loop_detected" },
    SubagentStart: { event: "SubagentStart", grants: ["context"] },
    SubagentStop: { event: "SubagentStop", grants: ["retry", "stop", "context-retries"] },
    SessionStart: { event: "SessionStart", grants: ["stop", "context", "text-context"] },
    SessionEnd: { event: "SessionEnd", grants: [] },
    PreCompact: { event: "PreCompress", grants: ["deny"] },
    PostCompact: { event: "PostCompress", grants: [] },
    Notification: { event: "Notification", grants: [] },
    FileChanged: { event: "FileChanged", grants: [] },
    InstructionsLoaded: { event: "InstructionsLoaded", grants: [] },
    MessageDisplay: { event: "MessageDisplay", grants: [] },
  },
  otherEvents: [
    "Setup",
    "CwdChanged",
    "DirectoryAdded",
    "ConfigChange",
    "TaskCreated",
    "TaskCompleted",
    "TeammateIdle",
    "PreModelSwitch",
    "PostModelSwitch",
    "Elicitation",
    "ElicitationResult",
    "WorktreeCreate",
    "WorktreeRemove",
    "Interrupt",
    "PreSkillShellCommand",
  ],
  syntax: {
    types: ["command", "http", "prompt", "agent"],
    timeoutKey: "timeout",
    envKey: "env",
    timeoutUnitMs: () => 1000,
    defaultTimeoutMs: (type, event) => 1000 * (DEFAULT_SECONDS[type] ?? DEFAULT_SECONDS[event ?? ""] ?? 600),
    failsClosedOn: [],
    quotedPlaceholders: false,
    followsCwd: true,
    interpolation: "headers",
    appendsInput: true,
    honoursOnce: (_type, owner) => owner?.kind === "skill",
    runsOn: (type, event) => (type !== "prompt" && type !== "agent") || MODEL_HOOK_EVENTS.includes(event),
  },
  answers: {
    json: "whole",
    plainText: "log",
    rewriteKeys: ["updatedInput"],
    approvals: ["approve"],
    suppressHidesMessage: false,
    deliversBackground: true,
  },
  conditions: "permission-rule",
  matcher: claudeMatcher,
  payload: claudePayload,
  projectVariables: ["CLAUDE_PROJECT_DIR"],
  variables: ({ session_id }) => ({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session_id }),
};
