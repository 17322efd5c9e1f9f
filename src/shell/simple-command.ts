import type { Command, Redirection } from "unbash";
import { expandParts, expandToWords, expandWord, plainWord, type ShellState, type Word } from "./words.ts";

export interface Redirect {
  /** `>`, `>>`, `<` and so on. For `<<` and `<<<`, the target is the text itself. */
  operator: string;
  target: Word;
}

/** One program with its arguments. */
export interface SimpleCommand {
  /** The first word without its folder. Empty where there are only redirects, such as those of a group. */
  program: string;
  /** Without leading `NAME=value` words. */
  words: Word[];
  /** The words and redirects as written. Absent for a command found in another's arguments. */
  written?: string;
  /** The program in whose arguments it was found, such as `sudo`. */
  wrapper?: string;
  /** Whether it gets further arguments that are unknown, as from `xargs`. */
  open?: boolean;
  redirects: Redirect[];
  /** Where an earlier `cd` has led: empty if nowhere, undefined if that is unknown. */
  dir: string | undefined;
  /** The variables that the line has set for it. */
  assigned: ReadonlyMap<string, Word>;
  /** The commands whose output it reads, through a pipe or a substitution in its words. */
  fedBy: readonly SimpleCommand[];
}

export function redirectsOf(nodes: readonly Redirection[], state: ShellState): Redirect[] {
  return nodes.flatMap((node): Redirect[] => {
    if (node.type !== "HereDoc") {
      return node.target ? [{ operator: node.operator, target: expandWord(node.target, state) }] : [];
    }
    const { parts, text } = node.body;
    return [{ operator: "<<", target: parts ? expandParts(parts, state) : plainWord(text) }];
  });
}

export function wordsOf({ name, args }: Command, state: ShellState): Word[] {
  return (name ? [name, ...args] : []).flatMap((node) =>
    node.type === "Word" ? expandToWords(node, state) : [plainWord(node.text)],
  );
}

/** Carries out the assignments of `A=1 B=2`, `A=1 program` and `export A=1`. */
export function assign({ prefix, args }: Command, state: ShellState): void {
  for (const node of [...prefix, ...args]) {
    if (node.type !== "Assignment") continue;
    const simple = node.value.type === "Word" && !node.append && !node.index;
    state.assigned.set(node.name, simple ? expandWord(node.value, state) : { ...plainWord(node.text), known: false });
  }
}

export function writtenText({ name, suffix }: Command): string {
  const pieces = [name, ...suffix].flatMap((node) => {
    if (!node || node.type === "HereDoc") return [];
    if ("text" in node) return [node.text];
    const descriptor = node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : "";
    return [`${descriptor}${node.operator}${node.operator.endsWith("&") ? "" : " "}${node.target?.text ?? ""}`];
  });
  return pieces.join(" ");
}
