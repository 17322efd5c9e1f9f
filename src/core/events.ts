import { anything, count, type FieldTable, flag, list, object, optional, text, type ValuesOf, word } from "./fields.ts";
import type { JsonObject } from "./json.ts";
import type { LlmRequest, LlmResponse } from "./model.ts";

export interface McpContext {
  server_name: string;
  tool_name: string;
  [connection: string]: unknown;
}

export interface Todo {
  id: string;
  content: string;
  status: string;
}

export interface BatchCall {
  tool_name: string;
  tool_input: JsonObject;
  tool_use_id?: string;
  status?: "success" | "error" | "cancelled";
  tool_response?: unknown;
  mcp_context?: McpContext;
}

/** What a hook may do on an event. */
export type Power =
  | "deny"
  /** A block sends the agent back to work. */
  | "retry"
  | "stop"
  | "ask"
  /** Grant approval. */
  | "allow"
  | "context"
  /** Change the fields in the event's `rewrites`. */
  | "rewrite"
  | "toolConfig"
  | "tailToolCall"
  | "clearContext";

export type Rewritable = "tool_input" | "tool_response" | "llm_request" | "llm_response";

export interface EventRow {
  readonly fields: FieldTable;
  /** The field that matchers are tried on. */
  readonly target?: string;
  /** The most that any hook may do. A protocol grants its hooks some of these. */
  readonly powers: readonly Power[];
  readonly rewrites?: readonly Rewritable[];
}

/** Any event may carry these. The session fills in the first three. */
export const COMMON_FIELDS = {
  session_id: optional(text),
  transcript_path: optional(text),
  cwd: optional(text),
  permission_mode: optional(word<"default" | "plan" | "auto_edit" | "auto" | "yolo">()),
  agent_id: optional(text),
  agent_type: optional(text),
  prompt_id: optional(text),
  model: optional(text),
} as const satisfies FieldTable;

const call = {
  tool_name: text,
  tool_input: object(),
  tool_use_id: optional(text),
  mcp_context: optional(object<McpContext>()),
  /** In a tail call: the tool that began the chain. */
  original_request_name: optional(text),
} as const;
const llm_request = object<LlmRequest>();
const trigger = word<"manual" | "auto">();
const agent = { agent_id: text, agent_type: text } as const;
const todo = {
  todo_id: text,
  todo_content: text,
  all_todos: list<Todo>(),
  phase: word<"validation" | "postWrite">(),
} as const;
const task = { task_id: text, title: text } as const;

export const EVENTS = {
  SessionStart: {
    fields: { source: word<"startup" | "resume" | "clear" | "compact">() },
    target: "source",
    powers: ["deny", "stop", "context"],
  },
  SessionEnd: {
    fields: { reason: word<"exit" | "clear" | "logout" | "prompt_input_exit" | "other">() },
    target: "reason",
    powers: [],
  },
  SessionDelete: { fields: { deleted_session_id: text }, powers: [] },
  InstructionsLoaded: {
    fields: {
      file_path: text,
      memory_type: word<"user" | "project" | "local" | "extension">(),
      load_reason: word<"session_start" | "include" | "refresh">(),
      trigger_file_path: optional(text),
      parent_file_path: optional(text),
    },
    target: "file_path",
    powers: [],
  },
  UserPromptExpansion: {
    fields: { command_name: text, command_args: optional(text), prompt: text },
    target: "command_name",
    powers: ["deny", "stop", "context"],
  },
  BeforeAgent: { fields: { prompt: text }, powers: ["deny", "stop", "context"] },
  AfterAgent: {
    fields: { prompt: optional(text), prompt_response: text, stop_hook_active: optional(flag) },
    powers: ["retry", "stop", "clearContext"],
  },
  StopFailure: {
    fields: {
      error: word<
        | "rate_limit"
        | "authentication_failed"
        | "billing_error"
        | "invalid_request"
        | "server_error"
        | "max_output_tokens"
        | "loop_detected"
        | "unknown"
      >(),
      error_details: optional(text),
      last_assistant_message: optional(text),
    },
    target: "error",
    powers: [],
  },
  BeforeModel: {
    // A hook sets llm_response to answer in the model's place.
    fields: { llm_request, llm_response: optional(object<LlmResponse>()) },
    powers: ["deny", "stop", "rewrite"],
    rewrites: ["llm_request", "llm_response"],
  },
  BeforeToolSelection: { fields: { llm_request }, powers: ["toolConfig"] },
  AfterModel: {
    // `partial` marks one chunk of a stream, which only hooks with `perChunk` receive.
    fields: { llm_request, llm_response: object<LlmResponse>(), partial: optional(flag) },
    powers: ["deny", "stop", "rewrite"],
    rewrites: ["llm_response"],
  },
  MessageDisplay: {
    fields: { message_id: text, displayed_text: text, is_final: flag, delta: optional(text), index: optional(count) },
    powers: [],
  },
  BeforeTool: {
    fields: call,
    target: "tool_name",
    powers: ["deny", "stop", "ask", "allow", "context", "rewrite"],
    rewrites: ["tool_input"],
  },
  PermissionRequest: {
    fields: call,
    target: "tool_name",
    powers: ["deny", "stop", "allow", "rewrite"],
    rewrites: ["tool_input"],
  },
  PermissionDenied: { fields: { ...call, reason: optional(text) }, target: "tool_name", powers: [] },
  Notification: {
    fields: {
      notification_type: word<"ToolPermission" | "idle_prompt" | "auth_success">(),
      message: text,
      title: optional(text),
      details: optional(object()),
    },
    target: "notification_type",
    powers: [],
  },
  AfterToolFailure: {
    fields: {
      ...call,
      error: text,
      tool_response: optional(anything),
      is_interrupt: optional(flag),
      duration_ms: optional(count),
    },
    target: "tool_name",
    powers: ["stop", "context"],
  },
  AfterTool: {
    // Any JSON value, usually { llmContent, returnDisplay }. An `error` key marks a failed call.
    fields: { ...call, tool_response: anything, duration_ms: optional(count) },
    target: "tool_name",
    powers: ["deny", "stop", "context", "rewrite", "tailToolCall"],
    rewrites: ["tool_response"],
  },
  PostToolBatch: { fields: { tool_calls: list<BatchCall>() }, powers: ["deny", "stop", "context"] },
  FileChanged: {
    fields: {
      file_path: text,
      change_type: word<"create" | "modify" | "delete">(),
      tool_name: text,
      metadata: optional(object()),
    },
    target: "file_path",
    powers: [],
  },
  TodoCreated: { fields: { ...todo, todo_status: text }, powers: ["deny"] },
  TodoCompleted: { fields: { ...todo, previous_status: text }, powers: ["deny"] },
  SubagentStart: { fields: agent, target: "agent_type", powers: ["context"] },
  SubagentStop: {
    fields: {
      ...agent,
      result: optional(text),
      stop_hook_active: optional(flag),
      agent_transcript_path: optional(text),
    },
    target: "agent_type",
    powers: ["retry", "stop"],
  },
  PreCompress: {
    fields: { trigger, custom_instructions: optional(text) },
    target: "trigger",
    powers: ["deny", "context"],
  },
  PostCompress: { fields: { trigger, compact_summary: optional(text) }, target: "trigger", powers: ["context"] },
  BeforeAutomationTask: { fields: task, powers: ["deny", "stop"] },
  AfterAutomationTask: { fields: { ...task, status: text, summary: optional(text) }, powers: [] },
} as const satisfies Record<string, EventRow>;

export type EventName = keyof typeof EVENTS;
export type CommonFields = ValuesOf<typeof COMMON_FIELDS>;

/** What a host passes to `fire`. Further fields reach the hooks as they are. */
export type EventFields<E extends EventName = EventName> = {
  [K in EventName]: ValuesOf<(typeof EVENTS)[K]["fields"]> & CommonFields;
}[E];

export const EVENT_NAMES: readonly EventName[] = Object.keys(EVENTS) as EventName[];

export function isEventName(name: string): name is EventName {
  return Object.hasOwn(EVENTS, name);
}

export function rowOf(event: EventName): EventRow {
  return EVENTS[event];
}

export function isToolEvent(event: EventName): boolean {
  return rowOf(event).target === "tool_name";
}
