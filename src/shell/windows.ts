import { programName, type Word } from "./words.ts";

export function isWindowsShell(program: string): boolean {
  return /^(pwsh|powershell|cmd)$/i.test(programName(program));
}

/** A PowerShell or cmd line, respelled so that a bash parser finds the programs and paths in it. */
export function asPosixLine(line: string): string {
  return line
    .replaceAll("\\", "/")
    .replace(/\$\{env:(\w+)\}|\$env:(\w+)|%(\w+)%/gi, (_all: string, a?: string, b?: string, c?: string) => {
      return `\${${a ?? b ?? c}}`;
    })
    .replace(/(^|[;|{(\n]|&&) {0,8}&(?!&)/g, "$1 ");
}

const VALUED_PARAMETER: RegExp = /^-(ex\w*|ep|w\w*|o\w*|inp\w*|if|config\w*|settings\w*|v\w*)$/i;

/** What `pwsh`, `powershell` or `cmd` is told to run. PowerShell takes any prefix of a parameter's name. */
export function windowsShellInput(args: readonly Word[]): { file?: Word; line?: Word[] } {
  for (let at = 0; at < args.length; at++) {
    const text = args[at]?.text.toLowerCase() ?? "";
    if (/^\/[ck]$/.test(text) || (text.length > 1 && "-command".startsWith(text))) return { line: args.slice(at + 1) };
    if (text.length > 1 && "-file".startsWith(text)) return { file: args[at + 1] };
    if (VALUED_PARAMETER.test(text)) at++;
    else if (!/^(-|\/\w(:\w+)?$)/.test(text))
      return text.endsWith(".ps1") ? { file: args[at] } : { line: args.slice(at) };
  }
  return {};
}
