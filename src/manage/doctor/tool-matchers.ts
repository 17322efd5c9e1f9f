// A name that no built-in tool has may be a host's own tool, so only what is surely a mistake is reported.
import type { Diagnostic } from "../../core/diagnostic.ts";
import { nearestName } from "../../core/suggest.ts";
import { spellingOf, TOOL_KINDS, VOCABULARIES } from "../../core/tool-table.ts";
import { DIALECTS, protocolOf } from "../../dialects/index.ts";
import { type Patient, warning } from "./finding.ts";

/** Vendors' tools that have no counterpart elsewhere, but resemble a name that does. */
const LOOKALIKES: RegExp = /^(MultiEdit|NotebookRead|read_many_files|TodoRead|TaskCreate|TaskUpdate|exec|Tasks?Stop)$/;

/** An expression, a `/regex/`, a path, a file's ending, or `Bash:git`. */
const NO_TOOL_NAME: RegExp = /==|&&|\/|^(\.\*)?\\\.\w|^[A-Za-z]+:/;

function mcpAdvice(name: string, { hook, tools }: Patient, hits: (tool: string) => boolean): string | undefined {
  const { vocabulary = "gemini" } = protocolOf(hook);
  const doubled = name.startsWith("mcp__");
  const [, server, ...rest] = name.split(doubled ? "__" : "_");
  const tool = rest.join(doubled ? "__" : "_").replace(/\.\*$/, "");
  const sample = `mcp__${server}__${tool || "tool"}`;
  if (!server || !/^[\w-]+$/.test(sample) || hits(sample) || (tool !== "" && hits(name))) return undefined;
  const spelled = tools.nameIn(vocabulary, sample);
  return `matches no MCP tool as ${DIALECTS[hook.dialect].title} names them. Write "${tool ? spelled : spelled.replace(/tool$/, ".*")}".`;
}

export function examineToolMatcher(patient: Patient, names: readonly string[]): Diagnostic[] {
  const { hook, tools } = patient;
  const protocol = protocolOf(hook);
  const { title } = DIALECTS[hook.dialect];
  const text = hook.matcher?.trim() ?? "";
  const report = (code: string, message: string): Diagnostic => warning(hook, "matcher", code, message);
  const hitsOf = (source: string): ((tool: string) => boolean) => {
    const matcher = protocol.matcher(source, hook.event);
    return (tool_name) => matcher.test({ tool_name }, tools);
  };
  const hits = hitsOf(text);
  const own = TOOL_KINDS.map((kind) => spellingOf(kind, protocol.vocabulary ?? "gemini").name);
  const matched = own.filter(hits);

  const [, ruleTool] = /^(\w+)\((?!\?).*[^\w|].*\)$/.exec(text.slice(0, 500)) ?? [];
  if (ruleTool && tools.kindOf(ruleTool) && matched.length === 0) {
    const name = tools.nameIn(protocol.vocabulary ?? "gemini", ruleTool);
    const message = `The matcher "${text}" can never match: a matcher sees only the tool's name. Write "matcher": "${name}", and put "if": "${text}" on the hook.`;
    return [report("dead-matcher", message)];
  }

  const everyName = TOOL_KINDS.flatMap((kind) => VOCABULARIES.map((vocabulary) => spellingOf(kind, vocabulary).name));
  return names.flatMap((name) => {
    if (name.startsWith("mcp_")) {
      const advice = mcpAdvice(name, patient, hits);
      return advice ? report("dead-matcher", `"${name}" ${advice}`) : [];
    }
    if (NO_TOOL_NAME.test(name) && !own.some(hitsOf(name))) {
      const message = `"${name}" can never match: a matcher is a pattern for the tool's name alone, without slashes around it. To select a command or a file, put "if": "Bash(git *)" or "if": "Edit(*.py)" on the hook.`;
      return report("dead-matcher", message);
    }
    if (!/^[\w ,-]+$/.test(name) || LOOKALIKES.test(name) || own.some(hitsOf(name))) return [];
    if (/[ ,]/.test(name)) {
      const fix = name.includes(",")
        ? 'Separate names with "|", without spaces.'
        : `To select a command, match the shell tool and put "if": "Bash(${name.trim()} *)" on the hook.`;
      return report(
        "dead-matcher",
        `"${name}" can never match: a matcher sees only the tool's name. ${name === name.trim() ? fix : "Remove the spaces."}`,
      );
    }
    const meant = tools.kindOf(name) ? name : nearestName(name, everyName);
    const spelled = meant && tools.nameIn(protocol.vocabulary ?? "gemini", meant);
    // A matcher may list one tool under the names of several agents.
    if (!spelled || matched.includes(spelled)) return [];
    return report("unknown-tool", `${title} has no tool "${name}". Did you mean "${spelled}"?`);
  });
}
