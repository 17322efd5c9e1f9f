// `if` as Claude Code writes it. Any dialect's name for a tool will do.
import type { JsonObject } from "../../core/json.ts";
import { mcpToolOf } from "../../core/mcp-names.ts";
import { type ToolKind, VOCABULARIES } from "../../core/tool-table.ts";
import { compileCommandRule } from "./command-rule.ts";
import { compilePathRule } from "./path-rule.ts";
import { type Call, kindNamed, type Place, type Rule, type Test } from "./rule.ts";
import { fitsWildcard } from "./wildcard.ts";

type Subject = "command" | "path" | "url" | "name";

/** What a specifier is compared with: the first of these arguments, in Claude's names, that the call has. */
const SUBJECTS: Partial<Record<ToolKind, readonly [Subject, ...string[]]>> = {
  shell: ["command", "command"],
  monitor: ["command", "command"],
  read: ["path", "file_path", "absolute_path"],
  write: ["path", "file_path"],
  edit: ["path", "file_path"],
  notebook: ["path", "notebook_path", "file_path"],
  glob: ["path", "path"],
  grep: ["path", "path"],
  list: ["path", "path"],
  fetch: ["url", "url"],
  search: ["name", "query"],
  task: ["name", "subagent_type"],
  skill: ["name", "skill"],
};
const WRITING_KINDS: readonly (ToolKind | undefined)[] = ["edit", "write", "notebook"];

function namesTool({ tool, specifier }: Rule, call: Call, place: Place): boolean {
  const { tools } = place;
  const names = [call.name, ...VOCABULARIES.map((vocabulary) => tools.nameIn(vocabulary, call.name, call.mcp))];
  if (names.some((name) => fitsWildcard(tool, name))) return true;
  const mcp = mcpToolOf(call.name, call.mcp);
  if (mcp) return names.some((name) => name.startsWith(`${tool}__`)) || tool === `mcp_${mcp.server_name}`;
  // Claude Code has two shells, and a rule for one is not for the other.
  if (tool === "PowerShell" || (tool === "Bash" && call.name === "PowerShell")) return false;
  const [wanted, found] = [tools.kindOf(tool) ?? kindNamed(tool), tools.kindOf(call.name)];
  // A rule on the paths that may be edited would be worthless if writing the whole file got around it.
  if (wanted === "edit" && specifier !== "") return WRITING_KINDS.includes(found);
  return wanted !== undefined && wanted === found;
}

function fitsDomain(pattern: string, args: JsonObject): boolean {
  // Gemini's tool fetches every URL in its prompt.
  const urls = [String(args.url), ...(String(args.prompt).match(/https?:\/\/[^\s<>"']+/gi) ?? [])];
  const bare = (host: string): string => host.toLowerCase().replace(/[.,;!)]$/, "");
  return urls.some((url) => !URL.canParse(url) || fitsWildcard(bare(pattern), bare(new URL(url).hostname)));
}

export function compilePermissionRule(rule: Rule): Test {
  const { specifier } = rule;
  if (specifier === "" || specifier === "*") return (call, place) => namesTool(rule, call, place);
  const [, parameter = "", wanted = ""] = /^([\w-]+) ?: ?([\s\S]*)$/.exec(specifier) ?? [];
  const fitsCommand: Partial<Record<"posix" | "powershell", (line: string) => boolean>> = {};
  let fitsPath: ((path: string, place: Place) => boolean) | undefined;

  return (call, place) => {
    if (!namesTool(rule, call, place)) return false;
    const { args } = place.tools.view("claude", call, { mcp: call.mcp });
    const kind = place.tools.kindOf(call.name);
    const [subject, ...keys] = (kind && SUBJECTS[kind]) ?? [];
    const given = [args, call.args].find((some) => Object.hasOwn(some, parameter))?.[parameter];
    const scalar = given !== undefined && typeof given !== "object" && !keys.includes(parameter);
    if (scalar && fitsWildcard(wanted, String(given))) return true;
    if (subject === undefined) return parameter === "";
    const searches = kind === "glob" || kind === "grep";
    const value = keys.map((key) => args[key]).find((found) => found !== undefined) ?? (searches ? "." : undefined);
    if (typeof value !== "string") return true;
    switch (subject) {
      case "command": {
        const shell = call.name === "PowerShell" ? "powershell" : "posix";
        fitsCommand[shell] ??= compileCommandRule(specifier, shell === "powershell");
        return fitsCommand[shell](value);
      }
      case "path":
        fitsPath ??= compilePathRule(specifier);
        return fitsPath(value, place);
      case "url":
        return parameter === "domain" ? fitsDomain(wanted, args) : fitsWildcard(specifier, value);
      case "name":
        return fitsWildcard(specifier.toLowerCase().replace(/[ :]\*$/, "*"), value.toLowerCase());
    }
  };
}
