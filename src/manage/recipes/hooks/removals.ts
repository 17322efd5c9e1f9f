// What a command deletes, as far as its words tell.
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isInside } from "../../../core/places.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import { hasOption, isAmong, readMixedArguments } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import type { Word } from "../../../shell/words.ts";
import { readFind } from "./find.ts";

export interface Reach {
  /** Absolute, and may be a pattern. Undefined if only the running shell knows it. */
  path: string | undefined;
  glob: boolean;
}

export interface Removal extends Reach {
  /** Whether all that is under it goes. If not, it is a file, or a folder in which some files go. */
  whole: boolean;
}

const UNKNOWN: Word = { text: "$_", known: false, glob: false };

/** `x/*` reaches `x`. So does `x/$NAME`, unless `x` is a folder whose loss would be grave. */
export function reachOf(
  { text, known, glob }: Word,
  { dir }: SimpleCommand,
  { cwd, projectDir, home }: Folders,
): Reach {
  const nowhere = { path: undefined, glob };
  if (!known && text.includes("..")) return nowhere;
  if (!known && /^(\$\(|`)mktemp[\s)`]/.test(text)) return { path: join(tmpdir(), "tmp.X"), glob: false };
  if (dir === undefined && !text.startsWith("/")) return nowhere;
  const start = known ? text : (/^[^$`~]*/.exec(text)?.[0] ?? "");
  const path = resolve(cwd, dir ?? "", start);
  if (known) return { path: glob ? path.replace(/([\\/]\.?\*+)+$/, "") || "/" : path, glob };
  // An empty variable would leave just the start.
  const risky =
    /^[./]*$/.test(start) ||
    dirname(dirname(path)) === dirname(path) ||
    [projectDir, home].some((vital) => isInside(path, vital));
  return risky ? nowhere : { path, glob };
}

function foundBy(find: SimpleCommand, folders: Folders): Removal[] {
  const { starts, names, narrowed } = readFind(find);
  const history = names.some(({ text }) => text === ".git");
  return starts.map((start) => ({
    ...reachOf(history ? { ...start, text: `${start.text}/.git` } : start, find, folders),
    whole: history || !narrowed,
  }));
}

export function removalsOf(command: SimpleCommand, folders: Folders): Removal[] {
  const { program, words, open, fedBy, wrapper } = command;
  if (program === "find") return readFind(command).deletes ? foundBy(command, folders) : [];
  if (!isAmong(program, "rm rimraf")) return [];
  const read = readMixedArguments(words.slice(1));
  const whole = program === "rimraf" || hasOption(read, "-r -R --recursive");
  // `find -exec rm {}` and `find | xargs rm` are judged by where find looks.
  const named = read.operands.filter(({ text }) => text !== "" && !(wrapper && text === "{}"));
  const piped = open || (wrapper === "xargs" && named.length < read.operands.length);
  const feeder = fedBy.at(-1);
  const found = piped && feeder?.program === "find" ? foundBy(feeder, folders) : undefined;
  const removals = [...named, ...(piped && !found ? [UNKNOWN] : [])].map((word) => ({
    ...reachOf(word, command, folders),
    whole,
  }));
  return [...removals.filter(({ path }) => whole || path !== undefined), ...(found ?? [])];
}
