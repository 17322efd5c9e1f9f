// A shell goes on after a program that it cannot find, so a guard without its `jq` sees no command and passes them all.
import type { Diagnostic } from "../../core/diagnostic.ts";
import { findProgram } from "../../process/find-program.ts";
import { readCommandLine } from "../../shell/commands.ts";
import { isAmong } from "../../shell/options.ts";
import { type Patient, warning } from "./finding.ts";
import type { Code } from "./script-contents.ts";

/** Any other name may be a function, or come from a file that the script sources. */
const COMMONLY_NEEDED: string = "jq yq rg python python3 uv uvx node npx npm pnpm yarn bun bunx deno tsx ruby perl php";
const LOOKED_FOR: RegExp = /\b(?:command -[vV]|which|type(?: -[pP])?|hash) +["']?(\w+)/g;

export function missingPrograms({ hook, env, projectDir }: Patient, { shown, text, isShell }: Code): Diagnostic[] {
  if (hook.handler.type !== "command" || !isShell || process.platform === "win32") return [];
  if ("PATH" in hook.handler.env || /\bPATH=/.test(text)) return [];
  const optional = Array.from(text.matchAll(LOOKED_FOR), ([, name]) => name);
  const names = readCommandLine(text).commands.map(({ words }) => words[0]?.text ?? "");
  return [...new Set(names)]
    .filter((name) => isAmong(name, COMMONLY_NEEDED) && !optional.includes(name))
    .filter((name) => !findProgram(name, env.PATH, projectDir))
    .map((name) => {
      const message = `${shown} runs ${name}, which is not on PATH here. Without it the hook fails, or passes every call. Install ${name}.`;
      return warning(hook, "command", "missing-program", message);
    });
}
