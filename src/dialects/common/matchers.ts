import { basename } from "node:path";
import { type EventName, isToolEvent, type McpContext, rowOf } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { compileRegex } from "../../core/safe-regex.ts";
import type { ToolNames } from "../../core/tool-names.ts";
import type { Vocabulary } from "../../core/tool-table.ts";
import type { Matcher } from "../protocol.ts";
import { inWordsOf } from "../values.ts";

export const MATCH_ALL: Matcher = { test: () => true };

export function toolNameIn(vocabulary: Vocabulary, fields: JsonObject, tools: ToolNames): string {
  return tools.nameIn(vocabulary, String(fields.tool_name), fields.mcp_context as McpContext | undefined);
}

/** The value that an event's matchers are tried on, in a vocabulary's words. */
export function targetIn(vocabulary: Vocabulary, event: EventName, fields: JsonObject, tools: ToolNames): string {
  if (isToolEvent(event)) return toolNameIn(vocabulary, fields, tools);
  if (event === "FileChanged") return basename(String(fields.file_path));
  return String(inWordsOf(vocabulary, event, fields)[rowOf(event).target ?? ""] ?? "");
}

export interface Pattern {
  test(target: string): boolean;
  problem?: string;
}

export function exactNames(text: string, separator: RegExp): Pattern {
  const names = new Set(text.split(separator).map((name) => name.trim()));
  return { test: (target) => names.has(target) };
}

/** Unanchored. One that does not compile matches only its own text. */
export function regexPattern(text: string, ignoreCase: boolean = false): Pattern {
  const test = compileRegex(text, { ignoreCase });
  if (test) return { test };
  return {
    test: (target) => target === text,
    problem:
      "is not a valid regular expression, so it matches only that exact name. Fix it, or escape its special characters",
  };
}

export function onTarget(vocabulary: Vocabulary, event: EventName, { test, problem }: Pattern): Matcher {
  if (!rowOf(event).target) return MATCH_ALL;
  return { test: (fields, tools) => test(targetIn(vocabulary, event, fields, tools)), problem };
}

export function eitherOf(first: Matcher, second: Matcher): Matcher {
  return { problem: first.problem, test: (fields, tools) => first.test(fields, tools) || second.test(fields, tools) };
}
