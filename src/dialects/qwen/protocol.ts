import { callSucceeded } from "../claude/protocol.ts";
import { refusedAutomatically } from "../common/payload.ts";
import { afterTodoIsWritten } from "../hookrail/protocol.ts";
import type { Protocol } from "../protocol.ts";
import { QWEN_ALIASES, qwenMatcher } from "./matcher.ts";
import { qwenPayload } from "./payload.ts";

const DEFAULT_SECONDS: Readonly<Record<string, number>> = { http: 600, prompt: 30 };

export const qwenProtocol: Protocol = {
  key: "qwen",
  family: "qwen",
  vocabulary: "qwen",
  toolAliases: QWEN_ALIASES,
  events: {
    PreToolUse: { event: "BeforeTool", grants: ["deny", "stop", "ask", "allow", "context", "rewrite"] },
    PostToolUse: { event: "AfterTool", grants: ["feedback", "stop", "context", "rewrite"], fires: callSucceeded },
    PostToolUseFailure: { event: "AfterToolFailure", grants: ["context"] },
    PostToolBatch: { event: "PostToolBatch", grants: ["deny", "stop", "context"] },
    UserPromptSubmit: { event: "BeforeAgent", grants: ["deny", "stop", "context", "text-context"] },
    UserPromptExpansion: { event: "UserPromptExpansion", grants: ["deny", "stop", "context", "text-context"] },
    SessionStart: { event: "SessionStart", grants: ["context", "text-context"] },
    SessionEnd: { event: "SessionEnd", grants: [] },
    SessionDelete: { event: "SessionDelete", grants: [], detached: true },
    MessageDisplay: { event: "MessageDisplay", grants: [], detached: true },
    Stop: { event: "AfterAgent", grants: ["retry", "stop"] },
    StopFailure: { event: "StopFailure", grants: [], detached: true },
    SubagentStart: { event: "SubagentStart", grants: ["context"] },
    SubagentStop: { event: "SubagentStop", grants: ["retry", "stop"] },
    PreCompact: { event: "PreCompress", grants: ["context"] },
    PostCompact: { event: "PostCompress", grants: [] },
    Notification: { event: "Notification", grants: [] },
    PermissionRequest: { event: "PermissionRequest", grants: ["deny", "stop", "allow", "rewrite"] },
    PermissionDenied: { event: "PermissionDenied", grants: [], fires: refusedAutomatically },
    TodoCreated: { event: "TodoCreated", grants: ["deny", "stop-denies"], advisory: afterTodoIsWritten },
    TodoCompleted: { event: "TodoCompleted", grants: ["deny", "stop-denies"], advisory: afterTodoIsWritten },
    InstructionsLoaded: { event: "InstructionsLoaded", grants: [] },
  },
  otherEvents: ["FileChanged"],
  syntax: {
    types: ["command", "http", "prompt"],
    timeoutKey: "timeout",
    envKey: "env",
    // Command timeouts were once written in milliseconds, and Qwen Code still reads large ones that way.
    timeoutUnitMs: (value, type) => (type === "command" && value >= 1000 ? 1 : 1000),
    defaultTimeoutMs: (type) => 1000 * (DEFAULT_SECONDS[type] ?? 60),
    failsClosedOn: [],
    quotedPlaceholders: false,
    followsCwd: false,
    interpolation: "url-and-headers",
    appendsInput: false,
    honoursOnce: (type) => type === "http",
  },
  answers: {
    json: "whole",
    plainText: "message",
    rewriteKeys: ["updatedInput"],
    approvals: ["allow", "approve"],
    suppressHidesMessage: true,
    deliversBackground: false,
  },
  conditions: "permission-rule",
  onceCountsFailures: true,
  matcher: qwenMatcher,
  payload: qwenPayload,
  projectVariables: ["QWEN_PROJECT_DIR", "QWEN_CODE_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"],
  variables: ({ session_id, agent_id, model }) => ({
    QWEN_CODE_SESSION_ID: session_id,
    QWEN_CODE_AGENT_ID: String(agent_id ?? ""),
    QWEN_CODE_MODEL: String(model ?? ""),
  }),
};
