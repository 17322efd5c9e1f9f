// The words of a command that may name a file which it opens. A word counts unless it is known to be something else.

import { gitArguments } from "../../../shell/git.ts";
import { interpreterOf } from "../../../shell/interpreters.ts";
import { hasOption, isAmong, optionValues, readMixedArguments } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import { pathFrom, plainWord, type Word } from "../../../shell/words.ts";
import { readFind } from "./find.ts";

/** These may name a file without showing what is in it. The commands that `find` runs are listed by themselves. */
const OPENS_NOTHING: string = "echo printf ls test [ stat which basename dirname cd find";
/** Options whose value is text, or a file to leave out. */
const TEXT_OPTIONS: string = "--exclude --exclude-dir --message --title --body --grep";
/** Programs whose first operand is a pattern or a script, unless one of these options gives that. */
const PATTERN_FIRST: Readonly<Record<string, { text: string; file: string }>> = {
  "grep egrep fgrep rg": { text: "-e --regexp", file: "-f --file" },
  sed: { text: "-e --expression", file: "-f --file" },
  jq: { text: "", file: "-f --from-file" },
};

/** Whether it is a git command that reads and changes no file of the working tree. */
export function staysInGit(command: SimpleCommand): boolean {
  const [rm, restore] = [gitArguments(command, "rm"), gitArguments(command, "restore")];
  if (rm) return hasOption(rm, "--cached");
  if (restore) return hasOption(restore, "--staged -S") && !hasOption(restore, "--worktree -W");
  return gitArguments(command, "check-ignore ls-files status") !== undefined;
}

function fileArguments(command: SimpleCommand): Word[] {
  const { program, words } = command;
  if (isAmong(program, OPENS_NOTHING)) return [];
  const first = Object.entries(PATTERN_FIRST).find(([programs]) => isAmong(program, programs))?.[1];
  const texts = [
    TEXT_OPTIONS,
    first?.text,
    program === "gh" && "-t -b",
    gitArguments(command, "commit tag merge stash") && "-m",
  ];
  const textOptions = texts.filter(Boolean).join(" ");
  const read = readMixedArguments(
    words.slice(1),
    `${textOptions} ${first?.file ?? ""} ${program === "rg" ? "-g --glob" : ""}`,
  );
  const values = read.options.flatMap(({ name, value }) => (value && !isAmong(name, textOptions) ? value : []));
  const skipsFirst = first && !hasOption(read, `${first.text} ${first.file}`);
  // As in curl's `f=@.env`, and git's `HEAD:.env`.
  const prefix = program === "git" ? /^[^:]*:/ : /^([\w-]+=)?@?/;
  return [...values, ...read.operands.slice(skipsFirst ? 1 : 0)]
    .filter(({ text }) => !/^(!|https?:\/\/)/.test(text))
    .map((word) => ({ ...word, text: word.text.replace(prefix, "") }));
}

/** The string literals of `python -c CODE`, or of a heredoc that an interpreter runs. */
function quotedInCode({ program, words, redirects }: SimpleCommand): Word[] {
  const inline = interpreterOf(program)?.inline;
  if (!inline) return [];
  const heredocs = redirects.filter(({ operator }) => operator.startsWith("<<")).map(({ target }) => target);
  return [...optionValues(readMixedArguments(words.slice(1), inline), inline), ...heredocs].flatMap(({ text }) =>
    [...text.matchAll(/["']([\w./~-]+)(?=["'])/g)].map(([, path = ""]) => plainWord(path)),
  );
}

/** The names that it hands to `xargs`, or that a `find` hands to its own `-exec`. */
function listedBy(command: SimpleCommand): Word[] {
  if (command.program !== "find") return isAmong(command.program, "echo printf ls") ? command.words.slice(1) : [];
  const { starts, names } = readFind(command);
  return [...starts, ...names];
}

/** As seen from where the line starts. `line` is all its commands. */
export function openedPaths(command: SimpleCommand, line: readonly SimpleCommand[]): Word[] {
  const { program, redirects, dir, wrapper, fedBy } = command;
  const inputs = redirects.filter(({ operator }) => operator === "<").map(({ target }) => target);
  const finder =
    wrapper === "find" ? line.slice(0, line.indexOf(command)).findLast((other) => other.program === "find") : undefined;
  const listers = isAmong(program, OPENS_NOTHING) ? [] : wrapper === "xargs" ? fedBy : finder ? [finder] : [];
  return [...inputs, ...fileArguments(command), ...quotedInCode(command), ...listers.flatMap(listedBy)].map((word) => ({
    ...word,
    text: pathFrom(dir ?? "", word.text),
  }));
}
