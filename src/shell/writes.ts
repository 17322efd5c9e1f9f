// Which paths a command changes, as far as its words tell. A program that is not listed here may write anywhere.
import { gitArguments } from "./git.ts";
import { hasOption, isAmong, optionValues, readMixedArguments } from "./options.ts";
import type { SimpleCommand } from "./simple-command.ts";
import { pathFrom, type Word } from "./words.ts";

const CHANGES_EVERY_OPERAND: string = "rm rmdir unlink shred mv tee touch truncate mkdir sponge patch trash";
const CHANGES_LAST_OPERAND: string = "cp install ln rsync scp";

/** `cp a/x b` writes `b`, or `b/x` if that is a folder. */
function destinations(args: readonly Word[]): Word[] {
  const read = readMixedArguments(args, "-t --target-directory");
  const target = optionValues(read, "-t --target-directory")[0] ?? read.operands.pop();
  if (!target) return [];
  const inside = read.operands.map(({ text, known, glob }) => ({
    text: `${target.text}/${text.slice(text.lastIndexOf("/") + 1)}`,
    known: known && target.known,
    glob: glob || target.glob,
  }));
  return [target, ...inside];
}

function changedOperands(command: SimpleCommand): Word[] {
  const [program, args] = [command.program, command.words.slice(1)];
  const { operands } = readMixedArguments(args);
  if (program === "mv") return [...operands, ...destinations(args)];
  if (isAmong(program, CHANGES_EVERY_OPERAND)) return operands;
  if (isAmong(program, CHANGES_LAST_OPERAND)) return destinations(args);
  if (isAmong(program, "chmod chown chgrp")) return operands.slice(args[0]?.text.match(/^-[rwx]+$/) ? 0 : 1);
  if (program === "dd")
    return args.filter(({ text }) => text.startsWith("of=")).map((of) => ({ ...of, text: of.text.slice(3) }));
  const git = gitArguments(command, "rm mv restore checkout");
  if (git) return git.operands.map((word) => ({ ...word, text: pathFrom(git.dir, word.text) }));
  if (program === "find") return args.some(({ text }) => text === "-delete") ? args.slice(0, 1) : [];
  if (isAmong(program, "curl wget sort")) {
    const output = program === "wget" ? "-O --output-document" : "-o --output";
    return optionValues(readMixedArguments(args, output), output);
  }
  if (!isAmong(program, "sed perl ruby")) return [];
  const read = readMixedArguments(args, "-e --expression -f --file");
  return hasOption(read, "-i --in-place")
    ? read.operands.slice(hasOption(read, "-e --expression -f --file") ? 0 : 1)
    : [];
}

/** What it writes, moves or removes, as seen from where the line starts. */
export function writtenPaths(command: SimpleCommand): Word[] {
  const { redirects, dir } = command;
  const redirected = redirects
    .filter(({ operator, target }) => operator.includes(">") && !(operator === ">&" && /^(\d+|-)$/.test(target.text)))
    .map(({ target }) => target);
  return [...redirected, ...changedOperands(command)].map((word) => ({
    ...word,
    text: pathFrom(dir ?? "", word.text),
  }));
}
