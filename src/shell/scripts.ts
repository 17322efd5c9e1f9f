// Which files a command line runs, as opposed to the files that it reads or writes.
import { readCommandLine } from "./commands.ts";
import { interpreterOf } from "./interpreters.ts";
import { mentionsIn, mentionsInEnvironment } from "./mentions.ts";
import { packageScriptCall } from "./package-scripts.ts";
import type { SimpleCommand } from "./simple-command.ts";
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

const MOST_EARLIER_DIRS: number = 8;

/** A placeholder that the shell would leave alone, as in single quotes, still means its path. */
function withPlaceholder(text: string, variables: Variables): string {
  return text.startsWith("$") ? expandPlaceholders(text, variables) : text;
}

/** Where the folder is worked out at run time, as in `"$ROOT/guard.sh"`, it is most likely the one that the line starts in. */
function guessed({ text, known }: Word, resolves: boolean): Target[] {
  const path = known ? text : (/[$`)}]\w*\/([^$`)}]+)$/.exec(text.slice(-1024))?.[1] ?? "");
  return path === "" ? [] : [{ kind: "possible", path, resolves }];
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
  const mentions = [...mentionsIn(command), ...mentionsInEnvironment(command, name, variables)];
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
    if (path === undefined) targets.push(...guessed(word, resolves));
    else if (word.glob) targets.push({ kind: "glob", path });
    else
      targets.push(
        possible ? { kind: "possible", path, resolves } : { kind: "script", path, direct, sourced, resolves },
      );
  }
  return targets;
}

/** What each command runs if a `cd` before it has failed or was passed over. */
function targetsWithoutCd(commands: readonly SimpleCommand[], variables: Variables): Target[] {
  const dirs = new Set([""]);
  return commands.flatMap((command) => {
    const earlier = command.dir === "" ? [] : [...dirs].filter((dir) => dir !== command.dir);
    if (command.dir !== undefined && dirs.size < MOST_EARLIER_DIRS) dirs.add(command.dir);
    return earlier
      .flatMap((dir) => targetsIn({ ...command, dir }, variables))
      .map((target) =>
        target.kind === "script" ? { kind: "possible", path: target.path, resolves: target.resolves } : target,
      );
  });
}

/** An array is a program and its arguments, in which `${NAME}` is filled in as plain text. */
export function targetsOf(command: string | readonly string[], variables: Variables): Target[] {
  const fill = (text: string): string => text.replace(/\$\{\w+\}/g, (name) => withPlaceholder(name, variables));
  const { commands } = readCommandLine(typeof command === "string" ? command : command.map(fill), variables);
  // A chain of nothing but `&&` ends where a `cd` fails.
  const outlastsCd = /[;\n]|\|\|/.test([command].flat().join(" "));
  const targets = [
    ...commands.flatMap((found) => targetsIn(found, variables)),
    ...(outlastsCd ? targetsWithoutCd(commands, variables) : []),
  ];
  return [...new Map(targets.map((target) => [JSON.stringify(target), target])).values()];
}

/** The files that a command names outright, and executes or sources. Node may add an extension to one. */
export function scriptsOf(command: string | readonly string[], variables: Variables): Script[] {
  return targetsOf(command, variables).flatMap((target) =>
    target.kind === "script" ? [{ path: target.path, direct: target.direct, sourced: target.sourced }] : [],
  );
}
