// The specifiers of `Bash(...)` and `PowerShell(...)`.
import { readCommandLine } from "../../shell/commands.ts";
import type { CommandLine } from "../../shell/reading.ts";
import type { SimpleCommand } from "../../shell/simple-command.ts";
import { asPosixLine } from "../../shell/windows.ts";
import { fitsWildcard } from "./wildcard.ts";

const POWERSHELL_ALIASES: Readonly<Record<string, string>> = {
  "remove-item": "rm ri del erase rd rmdir",
  "get-childitem": "ls dir gci",
  "get-content": "cat type gc",
  "copy-item": "cp copy cpi",
  "move-item": "mv move mi",
  "rename-item": "ren rni",
  "new-item": "ni",
  "set-location": "cd chdir sl",
  "write-output": "echo write",
  "invoke-webrequest": "iwr",
  "invoke-restmethod": "irm",
  "invoke-expression": "iex",
  "start-process": "start saps",
  "stop-process": "kill spps",
  "get-process": "ps gps",
  "select-string": "sls",
};

// The hooks of one firing all ask about the same line.
let lastRead: { line: string; read: CommandLine } | undefined;

function readOnce(line: string): CommandLine {
  if (lastRead?.line !== line) lastRead = { line, read: readCommandLine(line) };
  return lastRead.read;
}

/** As written, without its quotes, and without the program's folder. */
function spellingsOf({ program, words, written }: SimpleCommand): string[] {
  const texts = words.map(({ text }) => text);
  return [texts.join(" "), [program, ...texts.slice(1)].join(" "), ...(written === undefined ? [] : [written])];
}

function asCmdlet(text: string): string {
  return text.toLowerCase().replace(/^[\w-]+(?= |$)/, (name) => {
    return Object.entries(POWERSHELL_ALIASES).find(([, aliases]) => aliases.split(" ").includes(name))?.[0] ?? name;
  });
}

/** A final ` *` or `:*` also stands for no arguments at all. */
function stemOf(pattern: string): string {
  return pattern.replace(/[ :]\*$/, "");
}

function fitsText(pattern: string, text: string): boolean {
  const stem = stemOf(pattern);
  return fitsWildcard(stem, text) || (stem !== pattern && fitsWildcard(`${stem} *`, text));
}

export function fitsCommand(pattern: string, command: SimpleCommand): boolean {
  return spellingsOf(command).some((text) => fitsText(pattern, text));
}

export function compileCommandRule(specifier: string, powershell: boolean): (line: string) => boolean {
  const normal = (text: string): string => (powershell ? asCmdlet(asPosixLine(text)) : text);
  const pattern = normal(specifier);
  const fits = (text: string): boolean => fitsText(pattern, normal(text));
  const [name = "", ...fixedArguments] = stemOf(pattern).split(/\s+/);
  // `git pus[h]` and `xargs git` could become `git push`.
  const mayBecomeIt = ({ program, words, open }: SimpleCommand): boolean =>
    fitsWildcard(name, program) &&
    ((open && words.length <= fixedArguments.length) ||
      words.slice(1, 1 + fixedArguments.length).some(({ glob }) => glob));
  return (line) => {
    if (fits(line.trim())) return true;
    const { commands, doubt, expands } = readOnce(powershell ? asPosixLine(line) : line);
    if (doubt || (expands && fixedArguments.length > 0)) return true;
    return commands.some((command) => spellingsOf(command).some(fits) || mayBecomeIt(command));
  };
}
