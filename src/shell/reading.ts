// What is carried along while a line is read.
import { type ParsedScript, parse } from "unbash";
import type { SimpleCommand } from "./simple-command.ts";
import { pathFrom, type ShellState, type Word } from "./words.ts";

export interface CommandLine {
  /** With those in substitutions, `sh -c` and `eval`. A wrapper such as `sudo` is followed by the command that it runs. */
  commands: SimpleCommand[];
  /** Whether it may run something that is not listed: it has a syntax error, or decides on a program as it runs. */
  doubt: boolean;
  /** Whether it holds a variable or a substitution. */
  expands: boolean;
}

export interface Reading extends CommandLine {
  /** Nested text is parsed again at each level, and loops repeat. This keeps the work in proportion to the line. */
  fuel: number;
}

export interface Shell extends ShellState {
  readonly reading: Reading;
  readonly depth: number;
  readonly fedBy: readonly SimpleCommand[];
}

const MAX_DEPTH: number = 24;

export function spend(reading: Reading, amount: number): boolean {
  reading.fuel -= amount;
  if (reading.fuel < 0) reading.doubt = true;
  return reading.fuel >= 0;
}

/** A copy whose `cd` and assignments leave the original alone. */
export function subshell(shell: Shell, changes: Partial<Shell> = {}): Shell {
  return { ...shell, assigned: new Map(spend(shell.reading, shell.assigned.size) ? shell.assigned : []), ...changes };
}

export function mayDescend({ reading, depth }: Shell, length: number): boolean {
  return spend(reading, depth < MAX_DEPTH ? length : Number.POSITIVE_INFINITY);
}

export function dirAfter(shell: Shell, target: Word | undefined): string | undefined {
  if (!target?.known || target.text === "-") return undefined;
  const dir = shell.dir ?? (target.text.startsWith("/") ? "" : undefined);
  return dir === undefined || dir.length > 4096 ? undefined : pathFrom(dir, target.text);
}

/** The parser reads the rest of a line again for each open substitution, so it gets only what comes before too many. */
export function parseWithin(line: string, reading: Reading): ParsedScript {
  let open = 0;
  for (const { 0: mark, index } of line.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = mark.length > 1 ? open + 1 : Math.max(0, open - 1);
    if (open <= 2 * MAX_DEPTH) continue;
    reading.doubt = true;
    return parse(line.slice(0, index));
  }
  return parse(line);
}
