// Field values that vendors spell differently. A value that no table knows passes through.
import type { JsonObject } from "../core/json.ts";
import type { Vocabulary } from "../core/tool-table.ts";

type Words = Readonly<Record<string, Readonly<Record<string, string>>>>;

const TO_OURS: Words = {
  permission_mode: {
    acceptEdits: "auto_edit",
    autoEdit: "auto_edit",
    "auto-edit": "auto_edit",
    bypassPermissions: "yolo",
  },
  notification_type: { permission_prompt: "ToolPermission" },
  memory_type: { User: "user", Project: "project", Local: "local", Managed: "system" },
};

const TO_THEIRS: Readonly<Record<Vocabulary, Words>> = {
  gemini: {
    permission_mode: { dontAsk: "default" },
    source: { fork: "resume", branch: "resume" },
    end_reason: { resume: "other", bypass_permissions_disabled: "other" },
  },
  qwen: {
    permission_mode: { ask: "default", dontAsk: "default" },
    notification_type: { ToolPermission: "permission_prompt" },
    source: { fork: "branch" },
    end_reason: { exit: "prompt_input_exit", resume: "other" },
    load_reason: { compact: "refresh", nested_traversal: "refresh", path_glob_match: "refresh" },
  },
  claude: {
    permission_mode: { auto_edit: "acceptEdits", yolo: "bypassPermissions", ask: "default" },
    notification_type: { ToolPermission: "permission_prompt" },
    memory_type: { user: "User", project: "Project", local: "Local", system: "Managed", extension: "User" },
    source: { branch: "fork" },
    end_reason: { exit: "prompt_input_exit", bypass_permissions_disabled: "other" },
    load_reason: { refresh: "compact" },
  },
  dotcraft: {},
};

const WORD_TABLES: ReadonlySet<string> = new Set([TO_OURS, ...Object.values(TO_THEIRS)].flatMap(Object.keys));

function lookUp(words: Words, field: string, value: string): string {
  const table = words[field];
  return table && Object.hasOwn(table, value) ? (table[value] ?? value) : value;
}

/** A copy of the fields, with any dialect's words replaced by this vocabulary's. Ours are Gemini's. */
export function inWordsOf(vocabulary: Vocabulary, event: string, fields: JsonObject): JsonObject {
  const result = { ...fields };
  for (const key in fields) {
    const table = event === "SessionEnd" && key === "reason" ? "end_reason" : key;
    const value = fields[key];
    if (WORD_TABLES.has(table) && typeof value === "string")
      result[key] = lookUp(TO_THEIRS[vocabulary], table, lookUp(TO_OURS, table, value));
  }
  return result;
}
