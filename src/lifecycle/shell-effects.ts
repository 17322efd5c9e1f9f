// What a command line may write, as far as its words tell.
import { readCommandLine } from "../shell/commands.ts";
import { gitArguments } from "../shell/git.ts";
import { isAmong, readArguments } from "../shell/options.ts";
import { scriptsOf } from "../shell/scripts.ts";
import type { SimpleCommand } from "../shell/simple-command.ts";
import { pathFrom, programName, type Variables, type Word } from "../shell/words.ts";
import { wrappedBy } from "../shell/wrappers.ts";
import { writtenPaths } from "../shell/writes.ts";

export interface Touch {
  path: string;
  /** Whether all that is under it goes too, if it is a folder. */
  whole?: boolean;
  glob?: boolean;
}

export interface Effects {
  touches: Touch[];
  /** The hookrail subcommand that it runs, if that changes which hooks run. */
  management?: string;
}

const READERS: string =
  "cat bat head tail less more grep egrep fgrep rg ag ls tree stat file wc diff cmp jq cut tr nl od strings du test [ [[ " +
  "echo printf cd pushd mkdir realpath readlink dirname basename which md5sum sha1sum sha256sum shasum shellcheck";
/** These only read, unless they have such an option. */
const WRITING_OPTIONS: ReadonlyMap<string, RegExp> = new Map([
  ["sed", /^(-[a-zA-Z]*i|--in-place)/],
  ["yq", /^(-[a-zA-Z]*i|--inplace)/],
  ["awk", /^-i|>/],
  ["sort", /^(-[a-zA-Z]*o|--output)/],
  ["find", /^-(delete|fprint|fls)/],
]);
const GIT_READERS: string = "status diff log show blame grep ls-files cat-file check-ignore add commit";
const REMOVERS: string = "rm rmdir unlink shred trash chmod chown find ln";
const COPIERS: string = "cp mv install rsync";
const MANAGEMENT: RegExp =
  /^(trust(-\w+)?|untrust|disable(-all)?|enable(-all)?|reload|init|add|install|uninstall|browse|run)$/;

const isOption = ({ text }: Word): boolean => text.startsWith("-");
const touch = ({ text, glob }: Word, whole: boolean): Touch => ({ path: text, glob, whole });

/** Paths inside a longer word, as in `of=FILE` or `python -c "open('FILE', 'w')"`. */
function mentionsIn({ text }: Word): Touch[] {
  return (text.match(/[^\s"'`=,;:()<>|&[\]{}]+/g) ?? [])
    .filter((token) => /[./]/.test(token))
    .map((path) => ({ path }));
}

/** What is copied into a folder is replaced whole. The folder itself is not. */
function copiedBy(command: SimpleCommand): Touch[] {
  const paths = writtenPaths({ ...command, redirects: [], dir: "" });
  const last = paths.at(-1)?.text ?? "";
  return paths.map((word) => touch(word, !last.startsWith(`${word.text}/`)));
}

/** `read` has the heredocs that need no second look. A loop or a wrapper hands the same one to many commands. */
function touchedBy(command: SimpleCommand, read: Set<string>): Touch[] {
  const {
    program,
    words: [, ...args],
    redirects,
    fedBy,
    written,
  } = command;
  if (isAmong(program, READERS)) return [];
  const writingOption = WRITING_OPTIONS.get(program);
  const actsOnFinds =
    program === "find" &&
    wrappedBy(program, args).some(({ words }) => !isAmong(programName(words?.[0]?.text ?? ""), READERS));
  if (writingOption && !actsOnFinds && !args.some(({ text }) => writingOption.test(text))) return [];
  // The command that a wrapper runs is listed by itself.
  if (!writingOption && wrappedBy(program, args).length > 0) return [];
  if (isAmong(program, COPIERS)) return copiedBy(command);
  if (gitArguments(command, GIT_READERS)) return [];
  const removes = isAmong(program, REMOVERS) || gitArguments(command, "rm mv clean") !== undefined;
  const changedByGit = program === "git" ? writtenPaths({ ...command, redirects: [], dir: "" }) : [];
  // `find . -name "*.log" -delete` and its like start from the whole project, but do not mean all of it.
  const isWhole = ({ text }: Word): boolean => removes && !(program === "find" && /^\.\/?$/.test(text));
  // Its operands may come from another command: `find ... | xargs rm`, `rm $(ls ...)`.
  const fed =
    written === undefined || args.some(({ known }) => !known) ? fedBy.flatMap(({ words }) => words.slice(1)) : [];
  // To `tee`, a heredoc is what the file is to hold. To other programs it may be code.
  const texts = redirects
    .filter(({ operator, target }) => operator.startsWith("<<") && program !== "tee" && !read.has(target.text))
    .map(({ target }) => target);
  for (const { text } of texts) read.add(text);
  return [
    ...args.filter((word) => !isOption(word) && word.text !== "").map((word) => touch(word, isWhole(word))),
    ...changedByGit.map((word) => touch(word, removes)),
    ...fed.filter(({ text }) => /[^./]/.test(text)).map((word) => touch(word, removes)),
    ...[...args, ...texts].flatMap(mentionsIn),
  ];
}

function managementIn({ program, words }: SimpleCommand): string | undefined {
  const at = isAmong(program, `${READERS} git`)
    ? -1
    : words.findIndex(({ text }) => /^hookrail(\.cjs|@.*)?$/.test(programName(text)));
  const [subcommand] = at < 0 ? [] : readArguments(words.slice(at + 1), "--project --dialect").operands;
  return subcommand && (!subcommand.known || MANAGEMENT.test(subcommand.text)) ? subcommand.text : undefined;
}

/** Paths are relative to where the line starts, unless they are absolute. */
export function effectsOf(line: string | readonly string[], variables: Variables): Effects {
  const { commands } = readCommandLine(line, variables);
  const touches = new Map<string, Touch>();
  const heredocsByDir = new Map<string | undefined, Set<string>>();
  for (const command of commands) {
    const heredocs = heredocsByDir.get(command.dir) ?? new Set();
    heredocsByDir.set(command.dir, heredocs);
    const outputs = writtenPaths({ ...command, program: "", dir: "" }).map((word) => touch(word, false));
    // To run a hook's script is not to change it.
    const run = scriptsOf(
      command.words.map(({ text }) => text),
      variables,
    ).map(({ path }) => path);
    for (const found of [...outputs, ...touchedBy(command, heredocs).filter(({ path }) => !run.includes(path))]) {
      const located = { ...found, path: pathFrom(command.dir ?? "", found.path) };
      touches.set(JSON.stringify(located), located);
    }
  }
  return { touches: [...touches.values()], management: commands.map(managementIn).find(Boolean) };
}
