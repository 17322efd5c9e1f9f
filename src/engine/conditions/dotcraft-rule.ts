// `if` as DotCraft reads it: one wildcard over the whole text, whatever the case.
import { kindNamed, type Rule, type Test } from "./rule.ts";
import { compileWildcard } from "./wildcard.ts";

const TESTED_ARGUMENTS: readonly string[] = ["file_path", "path", "content", "new_string", "old_string", "command"];

export function compileDotcraftRule(rule: Rule): Test {
  const [tool, pattern] = [rule.tool.toLowerCase(), rule.specifier.toLowerCase()];
  const wanted = kindNamed(tool);
  const fitsWhole = compileWildcard(pattern);
  const fits = (text: string): boolean =>
    pattern.endsWith(":*") ? text.trimStart().startsWith(pattern.slice(0, -2)) : fitsWhole(text);

  return (call, { tools }) => {
    const { name, args, kind } = tools.view("dotcraft", call, { mcp: call.mcp });
    const named = [name, call.name].some((spelled) => spelled.toLowerCase() === tool);
    if (!named && (wanted === undefined || wanted !== kind)) return false;
    if (pattern === "") return true;
    // DotCraft tests its own arguments together with their portable copies.
    const all = kind === "write" || kind === "edit" ? { ...args, ...tools.view("claude", call).args } : args;
    const texts = (kind === "shell" ? ["command"] : TESTED_ARGUMENTS).map((key) => all[key]);
    return fits(
      texts
        .filter((text) => typeof text === "string")
        .join("\n")
        .toLowerCase(),
    );
  };
}
