// Programs whose job is to run another command.
import { hasOption, isAmong, optionValues, readArguments } from "./options.ts";
import { asPosixLine, isWindowsShell, windowsShellInput } from "./windows.ts";
import { plainWord, type Word } from "./words.ts";
import { SHELL_OPTIONS, SHELLS, WRAPPERS, type Wrapper } from "./wrapper-table.ts";

/** A command that another one runs: as words, or as a line for a shell. */
export interface Wrapped {
  words?: Word[];
  /** Whether further arguments follow, which only running it would tell. */
  open?: boolean;
  line?: Word;
  /** The line's `$0`, `$1` and so on. */
  parameters?: Word[];
  /** `NAME=value` words for its environment. */
  settings?: Word[];
  dir?: Word;
}

const SETTING: RegExp = /^[A-Za-z_]\w*=/;

function joined(words: readonly Word[]): Word {
  return { text: words.map(({ text }) => text).join(" "), known: words.every(({ known }) => known), glob: false };
}

function unwrap(wrapper: Wrapper, args: readonly Word[]): Wrapped[] {
  const valued = `${wrapper.valued} ${wrapper.chdir} ${wrapper.line}`;
  const before = readArguments(args, valued);
  if (wrapper.under && !isAmong(before.operands[0]?.text ?? "", wrapper.under)) return [];
  const { options, operands } = readArguments(before.operands.slice(wrapper.under ? 1 : (wrapper.skip ?? 0)), valued);
  const all = { options: [...before.options, ...options], operands: operands.slice(wrapper.under ? wrapper.skip : 0) };
  if (hasOption(all, wrapper.idle)) return [];
  const dir = optionValues(all, wrapper.chdir).at(-1);
  const line = optionValues(all, wrapper.line);
  if (line.length > 0 || wrapper.joins) return [{ line: joined([...line, ...all.operands]), dir }];
  const start = all.operands.findIndex(({ text }) => !SETTING.test(text) && text !== "-");
  return start < 0
    ? []
    : [{ words: all.operands.slice(start), open: wrapper.appends, settings: all.operands.slice(0, start), dir }];
}

function findActions(args: readonly Word[]): Wrapped[] {
  const actions: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (open && isAmong(word.text, "; +")) open = undefined;
    else if (open) open.push(word.text.includes("{}") ? { ...word, known: false } : word);
    else if (isAmong(word.text, "-exec -execdir -ok -okdir")) {
      open = [];
      actions.push(open);
    }
  }
  return actions.map((words) => ({ words }));
}

/** Whether this is a shell that takes its commands from stdin. */
export function readsCommands(program: string, args: readonly Word[]): boolean {
  if (!isAmong(program, SHELLS)) return false;
  const read = readArguments(args, SHELL_OPTIONS);
  if (hasOption(read, "-c --version --help")) return false;
  return hasOption(read, "-s") || isAmong(read.operands[0]?.text ?? "-", "- /dev/stdin");
}

export function wrappedBy(program: string, args: readonly Word[]): Wrapped[] {
  if (isAmong(program, SHELLS)) {
    const read = readArguments(args, SHELL_OPTIONS);
    return hasOption(read, "-c") ? [{ line: read.operands[0], parameters: read.operands.slice(1) }] : [];
  }
  if (isWindowsShell(program)) {
    const line = joined(windowsShellInput(args).line ?? []);
    return [{ line: { ...line, text: asPosixLine(line.text) } }];
  }
  if (program === "find") return findActions(args);
  if (program === "trap") return [{ line: readArguments(args).operands[0] ?? plainWord("") }];
  if (isAmong(program, "mise asdf")) {
    const end = args.findIndex(({ text }) => text === "--");
    return isAmong(args[0]?.text ?? "", "exec x") ? [{ words: args.slice(Math.max(end, 0) + 1) }] : [];
  }
  const wrapper = Object.hasOwn(WRAPPERS, program) ? WRAPPERS[program] : undefined;
  return wrapper ? unwrap(wrapper, args) : [];
}
