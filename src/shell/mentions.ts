// The words of one command that name code for it to run.
import { type Interpreter, interpreterOf } from "./interpreters.ts";
import { type Arguments, hasOption, isAmong, optionValues, readArguments } from "./options.ts";
import type { SimpleCommand } from "./simple-command.ts";
import { isWindowsShell, windowsShellInput } from "./windows.ts";
import { plainWord, programName, type Variables, type Word } from "./words.ts";
import { WRAPPERS } from "./wrapper-table.ts";

export interface Mention {
  word: Word;
  dir?: Word;
  direct?: boolean;
  sourced?: boolean;
  possible?: boolean;
  resolves?: boolean;
}

const RUN_BY_NAME: RegExp = /\.(pyw?|ps1|bat)$/i;
const SCRIPT_NAME: RegExp = /\.(pyw?|[cm]?[jt]s|(ba|z)?sh|rb|pl|php|lua|ps1)$/i;
const TAKES_TEXT: string = "echo printf grep rg git";
const isFed = ({ text }: Word): boolean => text.startsWith("<(") || isAmong(text, "- /dev/stdin");
const isPath = ({ text }: Word): boolean => (text.includes("/") && !text.startsWith("@")) || /^[A-Za-z]:\\/.test(text);
const looksLikeFile = ({ text }: Word): boolean => /[./]/.test(text) && !/^(\w{2,}:|@)/.test(text);

function argumentsFor(interpreter: Interpreter, args: readonly Word[]): Arguments | undefined {
  const { valued, preloads, file, module, inline, chdir, subcommands, needsSubcommand } = interpreter;
  const takingValues = [valued, preloads, file, module, inline, chdir].join(" ");
  const read = readArguments(args, takingValues);
  if (!isAmong(read.operands[0]?.text ?? "", subcommands)) return needsSubcommand ? undefined : read;
  const { options, operands } = readArguments(read.operands.slice(1), takingValues);
  return { options: [...read.options, ...options], operands };
}

function moduleFiles(module: Word): Word[] {
  const names = module.text.split(".").slice(0, 16);
  const packages = names.map((_name, index) => `${names.slice(0, index + 1).join("/")}/__init__.py`);
  return [`${names.join("/")}.py`, `${names.join("/")}/__main__.py`, ...packages].map((text) => ({ ...module, text }));
}

/** What reaches an interpreter as `sh < file`, `cat file | sh` or `sh -c "$(cat file)"`. */
function fedFiles({ redirects, fedBy }: SimpleCommand): Word[] {
  const inputs = (list: SimpleCommand["redirects"]): Word[] =>
    list.filter(({ operator }) => operator === "<").map(({ target }) => target);
  const printed = fedBy.flatMap(({ program, words, redirects }) =>
    isAmong(program, "cat") || program === "" ? [...readArguments(words.slice(1)).operands, ...inputs(redirects)] : [],
  );
  return [...inputs(redirects), ...printed];
}

function interpreted(interpreter: Interpreter, command: SimpleCommand, args: readonly Word[]): Mention[] {
  const read = argumentsFor(interpreter, args);
  if (!read) return [];
  const { resolves, noOperand, defaults, subcommands } = interpreter;
  const dir = optionValues(read, interpreter.chdir).at(-1);
  const mention = (words: Word[], possible: boolean): Mention[] =>
    words.map((word) => ({ word, dir, possible, resolves }));
  const preloaded = mention(optionValues(read, interpreter.preloads), true);
  const [files, modules] = [optionValues(read, interpreter.file), optionValues(read, interpreter.module)];
  if (modules[0]) return mention(moduleFiles(modules[0]), true);
  if (files.length > 0) return [...preloaded, ...mention(files, false)];
  if (noOperand) return mention(defaults?.split(" ").map(plainWord) ?? [], true);
  const [operand] = read.operands;
  const code = hasOption(read, "-c") && !interpreter.inline ? operand : optionValues(read, interpreter.inline)[0];
  if (code)
    return [
      ...preloaded,
      ...mention(/^(\$\(|`)/.test(code.text) ? fedFiles({ ...command, redirects: [] }) : [], false),
    ];
  if (!operand || isFed(operand) || (hasOption(read, "-s") && isAmong("-s", interpreter.idle))) {
    return [...preloaded, ...mention(fedFiles(command), false)];
  }
  if (hasOption(read, interpreter.idle)) return preloaded;
  // For a program with subcommands, or for Java, a bare word may as well be a subcommand or a class.
  const unsure = !looksLikeFile(operand) && (subcommands !== undefined || isAmong(command.program, "java swift"));
  return [...preloaded, ...mention([operand], unsure || /^\w{2,}:/.test(operand.text))];
}

/** In `"$PYTHON" guard.py`, the program is most likely an interpreter. */
function scriptOfUnknownProgram(program: string, args: readonly Word[]): Mention[] {
  const [word] = /[$`)}]/.test(program) ? readArguments(args).operands : [];
  return word && SCRIPT_NAME.test(word.text) ? [{ word, possible: true }] : [];
}

/** In `volta run node guard.js` or `op run -- python3 guard.py`, the program most likely starts the interpreter. */
function scriptsBehindUnknownWrapper(command: SimpleCommand, args: readonly Word[]): Mention[] {
  if (Object.hasOwn(WRAPPERS, command.program) || isAmong(command.program, TAKES_TEXT)) return [];
  const start = args.findIndex(({ text }) => interpreterOf(programName(text)));
  const program = programName(args[start]?.text ?? "");
  const interpreter = interpreterOf(program);
  const found = interpreter ? interpreted(interpreter, { ...command, program }, args.slice(start + 1)) : [];
  return found.filter(({ word }) => SCRIPT_NAME.test(word.text)).map((mention) => ({ ...mention, possible: true }));
}

/** Files that variables make a program load, or find in place of another. */
export function mentionsInEnvironment(command: SimpleCommand, name: Word, variables: Variables): Mention[] {
  const value = (key: string): string => command.assigned.get(key)?.text ?? variables[key] ?? "";
  const nodeOptions = readArguments(
    (value("NODE_OPTIONS").match(/[^\s"]+/g) ?? []).map(plainWord),
    "-r --require --import",
  );
  const onPath = isPath(name)
    ? []
    : value("PATH")
        .split(":")
        .filter(Boolean)
        .map((dir) => `${dir}/${name.text}`);
  return [...optionValues(nodeOptions, "-r --require --import"), ...[value("BASH_ENV"), ...onPath].map(plainWord)].map(
    (word) => ({ word, possible: true, resolves: true }),
  );
}

export function mentionsIn(command: SimpleCommand): Mention[] {
  const [name, ...args] = command.words;
  if (!name) return [];
  const { program } = command;
  if (isAmong(name.text, ". source")) {
    const files = args[0] && isFed(args[0]) ? fedFiles(command) : args.slice(0, 1);
    return files.map((word) => ({ word, sourced: true }));
  }
  if (name.text === "eval") return fedFiles(command).map((word) => ({ word, sourced: true }));
  // These hand a Python file to an interpreter, so it need not be executable.
  const direct = isPath(name) && !(isAmong(command.wrapper ?? "", "uv pipx pdm") && RUN_BY_NAME.test(name.text));
  const itself = isPath(name) || RUN_BY_NAME.test(name.text) ? [{ word: name, direct }] : [];
  if (isWindowsShell(program)) {
    const { file } = windowsShellInput(args);
    return file ? [...itself, { word: { ...file, text: file.text.replaceAll("\\", "/") } }] : itself;
  }
  const interpreter = interpreterOf(program);
  if (!interpreter)
    return [...itself, ...scriptOfUnknownProgram(program, args), ...scriptsBehindUnknownWrapper(command, args)];
  const found = interpreted(interpreter, command, args);
  // `node .../hookrail.cjs exec FILE` runs both.
  const cli = found.find(({ word }) => programName(word.text) === "hookrail.cjs")?.word;
  const hosted = cli ? mentionsIn({ ...command, program: "hookrail", words: args.slice(args.indexOf(cli)) }) : [];
  return [...itself, ...found, ...hosted.filter(({ word }) => word !== cli)];
}
