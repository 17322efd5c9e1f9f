/** A set of tool names. Codely's and our own are Gemini's. */
export const VOCABULARIES = ["gemini", "qwen", "claude", "dotcraft"] as const;
export type Vocabulary = (typeof VOCABULARIES)[number];

export interface Spelling {
  name: string;
  /** Other names under which a host may call it. */
  aliases?: readonly string[];
  /** Related tools, each with its arguments' names in this one. This vocabulary's hooks see them as they are; others see this tool. */
  variants?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Each argument that is not spelled as in Gemini's set: its name there, and its name here. */
  args?: Readonly<Record<string, string>>;
  /** For `offset` and `limit` in place of `start_line` and `end_line`: the offset of the first line. */
  firstLine?: number;
}

/** A vocabulary that lacks a tool uses Gemini's spelling. */
export type ToolRow = { gemini: Spelling } & Partial<Record<Vocabulary, Spelling>>;

export const TOOLS = {
  shell: {
    gemini: { name: "run_shell_command", aliases: ["shell"] },
    qwen: { name: "run_shell_command", aliases: ["shell", "Shell"], args: { dir_path: "directory" } },
    claude: { name: "Bash", variants: { PowerShell: {} }, args: { is_background: "run_in_background" } },
    dotcraft: { name: "Exec", args: { dir_path: "workingDir", is_background: "runInBackground" } },
  },
  read: {
    gemini: { name: "read_file" },
    qwen: { name: "read_file", firstLine: 0 },
    claude: { name: "Read", firstLine: 1 },
    dotcraft: { name: "ReadFile", args: { file_path: "path" }, firstLine: 1 },
  },
  write: {
    gemini: { name: "write_file" },
    qwen: { name: "write_file" },
    claude: { name: "Write" },
    dotcraft: { name: "WriteFile", args: { file_path: "path" } },
  },
  edit: {
    gemini: { name: "replace" },
    qwen: { name: "edit", args: { allow_multiple: "replace_all" } },
    claude: { name: "Edit", variants: { MultiEdit: {} }, args: { allow_multiple: "replace_all" } },
    dotcraft: {
      name: "EditFile",
      args: { file_path: "path", old_string: "oldText", new_string: "newText", allow_multiple: "replaceAll" },
    },
  },
  notebook: { gemini: { name: "notebook_edit" }, claude: { name: "NotebookEdit" } },
  glob: {
    gemini: { name: "glob" },
    qwen: { name: "glob", args: { dir_path: "path" } },
    claude: { name: "Glob", args: { dir_path: "path" } },
    dotcraft: { name: "FindFiles", args: { dir_path: "path" } },
  },
  grep: {
    gemini: { name: "grep_search", aliases: ["grep", "search_file_content"] },
    qwen: {
      name: "grep_search",
      aliases: ["grep", "search_file_content"],
      args: { dir_path: "path", include_pattern: "glob", total_max_matches: "limit" },
    },
    claude: {
      name: "Grep",
      args: { dir_path: "path", include_pattern: "glob", total_max_matches: "head_limit", before: "-B", after: "-A" },
    },
    dotcraft: { name: "GrepFiles", args: { dir_path: "path", include_pattern: "include" } },
  },
  list: {
    gemini: { name: "list_directory" },
    qwen: { name: "list_directory", args: { dir_path: "path" } },
    claude: { name: "LS", args: { dir_path: "path" } },
  },
  fetch: {
    gemini: { name: "web_fetch" },
    qwen: { name: "web_fetch" },
    claude: { name: "WebFetch" },
    dotcraft: { name: "WebFetch" },
  },
  search: {
    gemini: { name: "google_web_search" },
    qwen: { name: "web_search" },
    claude: { name: "WebSearch" },
    dotcraft: { name: "WebSearch" },
  },
  task: {
    gemini: { name: "invoke_agent", aliases: ["task", "delegate_to_agent"] },
    qwen: { name: "agent", aliases: ["task"], args: { agent_name: "subagent_type" } },
    claude: { name: "Agent", aliases: ["Task"], args: { agent_name: "subagent_type" } },
    dotcraft: {
      name: "SpawnAgent",
      variants: { SpawnSubagent: { task: "message", label: "taskName" } },
      args: { agent_name: "agentRole", prompt: "message", description: "taskName" },
    },
  },
  todos: {
    gemini: { name: "write_todos" },
    qwen: { name: "todo_write" },
    claude: { name: "TodoWrite" },
    dotcraft: { name: "TodoWrite" },
  },
  skill: {
    gemini: { name: "activate_skill" },
    qwen: { name: "skill", args: { name: "skill" } },
    claude: { name: "Skill", args: { name: "skill" } },
  },
  question: { gemini: { name: "ask_user" }, qwen: { name: "ask_user_question" }, claude: { name: "AskUserQuestion" } },
  enterPlan: { gemini: { name: "enter_plan_mode" }, claude: { name: "EnterPlanMode" } },
  exitPlan: { gemini: { name: "exit_plan_mode" }, claude: { name: "ExitPlanMode" } },
  monitor: { gemini: { name: "monitor" }, claude: { name: "Monitor" } },
} as const satisfies Record<string, ToolRow>;

export type ToolKind = keyof typeof TOOLS;

export const TOOL_KINDS: readonly ToolKind[] = Object.keys(TOOLS) as ToolKind[];

export function spellingOf(kind: ToolKind, vocabulary: Vocabulary): Spelling {
  const row: ToolRow = TOOLS[kind];
  return row[vocabulary] ?? row.gemini;
}
