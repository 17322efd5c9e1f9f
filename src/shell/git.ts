// Reading a git command past the options that stand before its subcommand.
import { type Arguments, isAmong, optionValues, readArguments, readMixedArguments } from "./options.ts";
import type { SimpleCommand } from "./simple-command.ts";
import { pathFrom } from "./words.ts";

export interface GitArguments extends Arguments {
  /** Where `-C` leads: empty if nowhere. */
  dir: string;
}

/** What follows the subcommand, if this runs git with one of these. */
export function gitArguments({ program, words }: SimpleCommand, subcommands: string): GitArguments | undefined {
  if (program !== "git") return undefined;
  const before = readArguments(words.slice(1), "-C -c --git-dir --work-tree --namespace");
  const [subcommand, ...rest] = before.operands;
  if (!isAmong(subcommand?.text ?? "", subcommands)) return undefined;
  const dir = optionValues(before, "-C").reduce((from, { text }) => pathFrom(from, text), "");
  return { ...readMixedArguments(rest, "-e -o -b -B -c -s"), dir };
}
