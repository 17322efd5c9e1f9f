// Which files a command line runs, as opposed to the files that it reads or writes.
import { readCommandLine } from "./commands.ts";
import { type Interpreter, interpreterOf } from "./interpreters.ts";
import { type Arguments, hasOption, isAmong, optionValues, readArguments } from "./options.ts";
import { packageScriptCall } from "./package-scripts.ts";
import type { SimpleCommand } from "./simple-command.ts";
import { isWindowsShell, windowsShellInput } from "./windows.ts";
import { expandPlaceholders, pathFrom, plainWord, programName, type Variables, type Word } from "./words.ts";

export interface Script {
  /** Relative to where the line starts, unless it is absolute. */
  path: string;
  /** Whether it is started by its own path, and so must be executable. */
  direct: boolean;
  sourced: boolean;
}

/** Something that a line runs. Only the disk can tell which files the last three kinds stand for. */
export type Target =
  | ({ kind: "script"; resolves: boolean } & Script)
  /** A file that is run if it exists. */
  | { kind: "possible"; path: string; resolves: boolean }
  | { kind: "glob"; path: string }
  /** `path` is the folder from which the package manager looks. */
  | { kind: "package-script"; path: string; name: string; workspaces: boolean };

interface Mention {
  word: Word;
  dir?: Word;
  direct?: boolean;
  sourced?: boolean;
  possible?: boolean;
  resolves?: boolean;
}

const RUN_BY_NAME: RegExp = /\.(pyw?|ps1|bat)$/i;
const isPath = ({ text }: Word): boolean => text.includes("/") || /^[A-Za-z]:\\/.test(text);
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
  if (!operand || isAmong(operand.text, "- /dev/stdin") || (hasOption(read, "-s") && isAmong("-s", interpreter.idle))) {
    return [...preloaded, ...mention(fedFiles(command), false)];
  }
  if (hasOption(read, interpreter.idle)) return preloaded;
  // For a program with subcommands, or for Java, a bare word may as well be a subcommand or a class.
  const unsure = !looksLikeFile(operand) && (subcommands !== undefined || isAmong(command.program, "java swift"));
  return [...preloaded, ...mention([operand], unsure || /^\w{2,}:/.test(operand.text))];
}

/** Files that variables make a program load, or find in place of another. */
function fromEnvironment(command: SimpleCommand, name: Word, variables: Variables): Mention[] {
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

function mentionsIn(command: SimpleCommand): Mention[] {
  const [name, ...args] = command.words;
  if (!name) return [];
  const { program } = command;
  if (isAmong(name.text, ". source")) return args.slice(0, 1).map((word) => ({ word, sourced: true }));
  if (name.text === "eval") return fedFiles(command).map((word) => ({ word, sourced: true }));
  // Runners such as `uv run` take a script that is not executable, so only a written command is surely direct.
  const direct = isPath(name) && (command.written !== undefined || !RUN_BY_NAME.test(name.text));
  const itself = isPath(name) || RUN_BY_NAME.test(name.text) ? [{ word: name, direct }] : [];
  if (isWindowsShell(program)) {
    const { file } = windowsShellInput(args);
    return file ? [...itself, { word: { ...file, text: file.text.replaceAll("\\", "/") } }] : itself;
  }
  const interpreter = interpreterOf(program);
  if (!interpreter) return itself;
  const found = interpreted(interpreter, command, args);
  // `node .../hookrail.cjs exec FILE` runs both.
  const at = args.findIndex(({ text }) => programName(text) === "hookrail.cjs");
  const rest = args.slice(Math.max(at, 0));
  return [
    ...itself,
    ...found,
    ...(at < 0
      ? []
      : mentionsIn({ ...command, program: "hookrail", words: [plainWord("hookrail"), ...rest.slice(1)] })),
  ];
}

/** A placeholder that the shell would leave alone, as in single quotes, still means its path. */
function withPlaceholder(text: string, variables: Variables): string {
  return text.startsWith("$") ? expandPlaceholders(text, variables) : text;
}

function targetsIn(command: SimpleCommand, variables: Variables): Target[] {
  const [name, ...args] = command.words;
  if (!name) return [];
  const locate = (word: Word, dir: Word = plainWord("")): string | undefined => {
    const path = pathFrom(withPlaceholder(dir.text, variables), withPlaceholder(word.text, variables));
    const base = command.dir ?? (path.startsWith("/") ? "" : undefined);
    return word.known && dir.known && base !== undefined && word.text !== ""
      ? pathFrom(withPlaceholder(base, variables), path)
      : undefined;
  };
  const mentions = [...mentionsIn(command), ...fromEnvironment(command, name, variables)];
  const targets: Target[] = [];
  const call = packageScriptCall(command.program, args);
  const folder = call?.name.known ? locate(plainWord("."), call.dir) : undefined;
  if (call && folder !== undefined) {
    targets.push({ kind: "package-script", path: folder, name: call.name.text, workspaces: call.workspaces });
    const program = programName(call.words[0]?.text ?? "");
    const fallback = interpreterOf(program) ? mentionsIn({ ...command, program, words: call.words }) : [];
    mentions.push(...fallback.map((mention) => ({ ...mention, dir: mention.dir ?? call.dir })));
  }
  for (const { word, dir, direct = false, sourced = false, possible, resolves = false } of mentions) {
    const path = locate(word, dir);
    if (path === undefined) continue;
    if (word.glob) targets.push({ kind: "glob", path });
    else
      targets.push(
        possible ? { kind: "possible", path, resolves } : { kind: "script", path, direct, sourced, resolves },
      );
  }
  return targets;
}

/** An array is a program and its arguments, in which `${NAME}` is filled in as plain text. */
export function targetsOf(command: string | readonly string[], variables: Variables): Target[] {
  const fill = (text: string): string => text.replace(/\$\{\w+\}/g, (name) => withPlaceholder(name, variables));
  const { commands } = readCommandLine(typeof command === "string" ? command : command.map(fill), variables);
  const targets = commands.flatMap((found) => targetsIn(found, variables));
  return [...new Map(targets.map((target) => [JSON.stringify(target), target])).values()];
}

/** The files that a command names outright, and executes or sources. Node may add an extension to one. */
export function scriptsOf(command: string | readonly string[], variables: Variables): Script[] {
  return targetsOf(command, variables).flatMap((target) =>
    target.kind === "script" ? [{ path: target.path, direct: target.direct, sourced: target.sourced }] : [],
  );
}
