import type { McpContext } from "../../core/events.ts";
import type { ToolNames } from "../../core/tool-names.ts";
import { spellingOf, TOOL_KINDS, type ToolKind, VOCABULARIES } from "../../core/tool-table.ts";
import type { ToolCall } from "../../core/verdict.ts";

/** In the host's names. */
export type Call = ToolCall & { mcp?: McpContext };

export interface Folders {
  cwd: string;
  projectDir: string;
  /** What a path with one leading slash is relative to. */
  settingsRoot: string;
  home: string;
}

export interface Place extends Folders {
  tools: ToolNames;
}

export type Test = (call: Call, place: Place) => boolean;

/** `Tool` or `Tool(specifier)`. */
export interface Rule {
  tool: string;
  specifier: string;
}

const LONGEST_RULE: number = 4096;

/** The rule, or what is wrong with it. */
export function parseRule(text: string): Rule | string {
  if (text.length > LONGEST_RULE) return `is longer than ${LONGEST_RULE} characters`;
  const [, tool, specifier = ""] = /^([\w.*:-]+) ?(?:\(([\s\S]*)\))?$/.exec(text.trim()) ?? [];
  if (tool === undefined) return 'is not of the form Tool or Tool(pattern), such as "Bash(git push *)"';
  if (/^[^(]*\) {0,4}(\|\|?|&&|,|or|and)? {0,4}[\w-]+\(/i.test(specifier)) {
    return "holds several rules, and only one is allowed; repeat the hook for each";
  }
  return { tool, specifier: specifier.trim() };
}

/** The built-in tool that has this name in any dialect, whatever the case. */
export function kindNamed(tool: string): ToolKind | undefined {
  const wanted = tool.toLowerCase();
  return TOOL_KINDS.find((kind) =>
    VOCABULARIES.some((vocabulary) => {
      const { name, aliases = [] } = spellingOf(kind, vocabulary);
      return [name, ...aliases].some((spelled) => spelled.toLowerCase() === wanted);
    }),
  );
}
