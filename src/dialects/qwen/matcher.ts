import { type EventName, isToolEvent, rowOf } from "../../core/events.ts";
import { MATCH_ALL, regexPattern, targetIn } from "../common/matchers.ts";
import type { Matcher } from "../protocol.ts";

/** The first alias is the tool's display name, which also counts with `Tool` after it. */
export const QWEN_ALIASES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    run_shell_command: ["Shell", "Bash"],
    read_file: ["ReadFile", "Read"],
    write_file: ["WriteFile", "Write"],
    edit: ["Edit", "replace"],
    notebook_edit: ["NotebookEdit"],
    glob: ["Glob", "FindFiles"],
    grep_search: ["Grep", "search_file_content", "SearchFiles"],
    list_directory: ["ListFiles", "ReadFolder"],
    web_fetch: ["WebFetch"],
    web_search: ["WebSearch"],
    agent: ["Agent", "task", "Task", "TaskTool"],
    todo_write: ["TodoList", "TodoWrite", "TodoWriteTool"],
    skill: ["Skill"],
    monitor: ["Monitor"],
    exec: ["Exec"],
  }).map(([tool, aliases]) => [tool, [...aliases, `${aliases[0]}Tool`]]),
);

/** Splits at the pipes that are neither escaped nor inside brackets. */
function alternatives(text: string): string[] {
  const parts: string[] = [];
  let [start, depth, inClass] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (inClass) inClass = character !== "]";
    else if (character === "[") inClass = true;
    else if (character === "(") depth++;
    else if (character === ")") depth--;
    else if (character === "|" && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(Boolean);
}

export function qwenMatcher(text: string, event: EventName): Matcher {
  const entries = text.includes("|") && !/^[\^(]/.test(text) ? alternatives(text) : [text];
  if (!rowOf(event).target || entries.includes("*") || entries.includes(".*")) return MATCH_ALL;
  if (entries.length === 0)
    return { test: () => false, problem: "lists no names, so it never matches. Remove it to match everything" };
  const { test, problem } = regexPattern(entries.join("|"));
  return {
    problem,
    test: (fields, tools) => {
      const target = targetIn("qwen", event, fields, tools);
      const names = [target, ...((isToolEvent(event) && QWEN_ALIASES.get(target)) || [])];
      return target === "" || names.some((name) => entries.includes(name)) || test(target);
    },
  };
}
