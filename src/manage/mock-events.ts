import { join } from "node:path";
import type { EventFields, EventName, Todo } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import { type LlmRequest, llmResponseOf } from "../core/model.ts";
import type { ToolKind } from "../core/tool-table.ts";

export type MockEvents = { [E in EventName]: EventFields<E> };

/** Harmless arguments for each built-in tool, in Gemini's spelling. The shell comes first, as the likeliest to be guarded. */
export function mockArguments(projectDir: string): Record<ToolKind, JsonObject> {
  const file_path = join(projectDir, "src", "example.ts");
  return {
    shell: { command: "git status" },
    write: { file_path, content: "export const retries = 3;\n" },
    edit: { file_path, old_string: "retries = 3", new_string: "retries = 5" },
    read: { file_path },
    glob: { pattern: "src/**/*.ts" },
    grep: { pattern: "retries" },
    list: { dir_path: projectDir },
    notebook: { notebook_path: join(projectDir, "example.ipynb"), new_source: "print(3)" },
    fetch: { url: "https://example.com/", prompt: "Summarise https://example.com/" },
    search: { query: "exponential backoff" },
    task: { agent_name: "general-purpose", description: "Find retries", prompt: "Find where uploads are retried." },
    todos: { todos: [{ content: "Add a retry", status: "pending" }] },
    skill: { name: "review" },
    question: { questions: [{ header: "Retries", question: "How many retries?" }] },
    enterPlan: {},
    exitPlan: { plan: "Add a retry, then test it." },
    monitor: { command: "git status" },
  };
}

/** What a host might send for each event, in the middle of an ordinary task. */
export function mockEvents(projectDir: string): MockEvents {
  const prompt = "Add a retry to the upload function.";
  const reply = "Uploads are now retried three times.";
  const call = { tool_name: "run_shell_command", tool_input: mockArguments(projectDir).shell };
  const tool_response = { llmContent: "Done.", returnDisplay: "Done." };
  const llm_request: LlmRequest = {
    model: "example-model",
    messages: [{ role: "user", content: prompt }],
    config: { temperature: 0.2 },
  };
  const agent = { agent_id: "agent-1", agent_type: "general-purpose" };
  const task = { task_id: "task-1", title: "Update the dependencies" };
  const todo = (status: string): { todo_id: string; todo_content: string; all_todos: Todo[]; phase: string } => ({
    todo_id: "1",
    todo_content: "Add a retry",
    all_todos: [{ id: "1", content: "Add a retry", status }],
    phase: "validation",
  });
  return {
    SessionStart: { source: "startup" },
    SessionEnd: { reason: "exit" },
    SessionDelete: { deleted_session_id: "earlier-session" },
    InstructionsLoaded: {
      file_path: join(projectDir, "AGENTS.md"),
      memory_type: "project",
      load_reason: "session_start",
    },
    UserPromptExpansion: { command_name: "review", command_args: "src", prompt: "Review the changes in src." },
    BeforeAgent: { prompt },
    AfterAgent: { prompt, prompt_response: reply, stop_hook_active: false },
    StopFailure: { error: "rate_limit", error_details: "429 Too Many Requests" },
    BeforeModel: { llm_request },
    BeforeToolSelection: { llm_request },
    AfterModel: { llm_request, llm_response: llmResponseOf(reply) },
    MessageDisplay: { message_id: "message-1", displayed_text: reply, is_final: true },
    BeforeTool: call,
    PermissionRequest: call,
    PermissionDenied: { ...call, reason: "The user declined." },
    Notification: {
      notification_type: "ToolPermission",
      message: "The agent asks to run: git status",
      details: { type: "exec", title: "Run a command", command: "git status", rootCommand: "git" },
    },
    AfterToolFailure: { ...call, error: "Permission denied.", is_interrupt: false, duration_ms: 12 },
    AfterTool: { ...call, tool_response, duration_ms: 12 },
    PostToolBatch: { tool_calls: [{ ...call, tool_use_id: "call-1", status: "success", tool_response }] },
    FileChanged: { file_path: join(projectDir, "src", "example.ts"), change_type: "modify", tool_name: "write_file" },
    TodoCreated: { ...todo("pending"), todo_status: "pending" },
    TodoCompleted: { ...todo("completed"), previous_status: "in_progress" },
    SubagentStart: agent,
    SubagentStop: { ...agent, result: "Uploads are retried in src/example.ts.", stop_hook_active: false },
    PreCompress: { trigger: "auto" },
    PostCompress: { trigger: "auto", compact_summary: "The user asked for a retry on uploads, and it was added." },
    BeforeAutomationTask: task,
    AfterAutomationTask: { ...task, status: "completed", summary: "Three packages were updated." },
  };
}
