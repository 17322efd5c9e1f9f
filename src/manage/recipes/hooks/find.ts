import type { SimpleCommand } from "../../../shell/simple-command.ts";
import { plainWord, programName, type Word } from "../../../shell/words.ts";

export interface Search {
  starts: Word[];
  /** The names and paths that it looks for, as opposed to those that it leaves out. */
  names: Word[];
  /** Whether it picks some files. To leave a few out, or to take every file, is no narrowing. */
  narrowed: boolean;
  deletes: boolean;
}

const NAME_TEST: RegExp = /^-i?(name|path|wholename)$/;
const OTHER_TEST: RegExp = /^-(i?regex|i?lname|[acm](time|min)|[ac]?newer\w*|size|empty|user|perm|inum|samefile)$/;

export function readFind({ words }: SimpleCommand): Search {
  const args = words.slice(1).filter(({ text }) => !/^-[HLPEx]$/.test(text));
  const textAt = (at: number): string => args[at]?.text ?? "";
  const end = args.findIndex(({ text }) => /^(-[a-z]|[(!])/.test(text));
  const starts = end < 0 ? args : args.slice(0, end);
  const deletes = args.some(({ text }, at) =>
    /^-(exec|ok)/.test(textAt(at - 1)) ? programName(text) === "rm" : text === "-delete",
  );
  const search: Search = { starts: starts.length > 0 ? starts : [plainWord(".")], names: [], narrowed: false, deletes };
  for (const [at, { text }] of args.entries()) {
    const value = args[at + 1];
    const skipped = textAt(at + 2) === "-prune" && textAt(at + 3) === "-o";
    if (skipped || /^(!|-not)$/.test(textAt(at - 1))) continue;
    if (NAME_TEST.test(text) && value && /[^*./]/.test(value.text)) search.names.push({ ...value, glob: true });
    search.narrowed ||=
      search.names.length > 0 || OTHER_TEST.test(text) || (/^-x?type$/.test(text) && !/[fd]/.test(textAt(at + 1)));
  }
  return search;
}
