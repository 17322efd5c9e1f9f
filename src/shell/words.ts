// What a word of a command line comes to, as far as that can be told without running anything.
import { isAbsolute, join } from "node:path";
import type { ParameterExpansionPart, Word as WordNode, WordPart } from "unbash";
import { replaceReferences } from "./placeholders.ts";

export interface Word {
  /** Without its quotes, and with known variables filled in. What is unknown stays as written. */
  text: string;
  /** False if a part of it is decided only when the line runs. */
  known: boolean;
  /** Whether the shell would replace it with the names of files. */
  glob: boolean;
}

export type Variables = Readonly<Record<string, string | undefined>>;

/** The state of a shell at one point of a line. */
export interface ShellState {
  /** What the line was started with. `PWD`, if given, is where it starts. */
  readonly given: Variables;
  /** What the line itself has set. */
  readonly assigned: Map<string, Word>;
  /** Where `cd` has led, relative to the start unless it is absolute. Undefined if that is unknown. */
  dir: string | undefined;
}

// Each `a=$a$a` doubles a value.
const LONGEST_VALUE: number = 65_536;
const PRINTS_WORKING_DIR: RegExp = /^(\$\(|`)\s*pwd( -[LP])?\s*[)`]$/;
const PRINTS_REPOSITORY_ROOT: RegExp = /^(\$\(|`)\s*git rev-parse --show-toplevel[\s)`]/;

export const plainWord = (text: string): Word => ({ text, known: true, glob: false });
const unknownWord = (text: string): Word => ({ text, known: false, glob: false });

/** `path` as seen from where `dir` is seen from. */
export function pathFrom(dir: string, path: string): string {
  return dir === "" || isAbsolute(path) ? path : join(dir, path);
}

/** The name that a program goes by: `/usr/bin/Node.exe` is `node`. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return /\.(exe|cmd)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}

export function variable(name: string, state: ShellState): Word | undefined {
  if (name === "PWD") {
    if (state.given.PWD === undefined) return plainWord(".");
    return state.dir === undefined ? undefined : plainWord(pathFrom(state.given.PWD, state.dir));
  }
  const given = Object.hasOwn(state.given, name) ? state.given[name] : undefined;
  const value = state.assigned.get(name) ?? (given === undefined ? undefined : plainWord(given));
  return value && value.text.length <= LONGEST_VALUE ? value : undefined;
}

function expandParameter(part: ParameterExpansionPart, state: ShellState): Word | undefined {
  const { operation } = part;
  const whole = variable(part.text.slice(2, -1), state);
  if (whole || part.prefix || part.index) return whole;
  const value = variable(part.parameter, state);
  if (operation?.type === "Remove" && operation.operand.text === "/" && operation.operator.startsWith("%")) {
    return value && { ...value, text: value.text.replace(/\/$/, "") };
  }
  if (operation?.type !== "Default" || operation.operator.endsWith("+")) return undefined;
  return value?.text || operation.operator.endsWith("?") ? value : expandWord(operation.operand, state);
}

function expandPart(part: WordPart, state: ShellState): Word | undefined {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return plainWord(part.value);
    case "Glob":
      return { text: part.text, known: true, glob: true };
    case "BraceExpansion":
      return { text: part.text, known: !/[$`]/.test(part.text), glob: true };
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, state);
    case "SimpleExpansion":
      return variable(part.text.slice(1), state);
    case "ParameterExpansion":
      return expandParameter(part, state);
    case "CommandExpansion":
      if (PRINTS_REPOSITORY_ROOT.test(part.text)) return plainWord(state.given.PWD ?? ".");
      return PRINTS_WORKING_DIR.test(part.text) ? variable("PWD", state) : undefined;
    default:
      return undefined;
  }
}

export function expandParts(parts: readonly WordPart[], state: ShellState): Word {
  const word = plainWord("");
  for (const part of parts) {
    const piece = (word.text.length <= LONGEST_VALUE && expandPart(part, state)) || unknownWord(part.text);
    word.text += piece.text;
    word.known &&= piece.known;
    word.glob ||= piece.glob;
  }
  return word;
}

function withHome(word: Word, state: ShellState): Word {
  if (!word.text.startsWith("~")) return word;
  const home = /^~(\/|$)/.test(word.text) ? variable("HOME", state) : undefined;
  return home ? { ...word, text: home.text + word.text.slice(1) } : { ...word, known: false };
}

export function expandWord(node: WordNode, state: ShellState): Word {
  const word = node.parts ? expandParts(node.parts, state) : plainWord(node.value);
  return node.text.startsWith("~") ? withHome(word, state) : word;
}

/** `a{b,c}` is two words. Ranges and lists within lists are left to the pattern matcher. */
function expandBraces(parts: readonly WordPart[], state: ShellState): Word[] | undefined {
  const [list, another] = parts.filter(({ type }) => type === "BraceExpansion");
  if (!list || another || !/^\{[^{}$`'"\\]{0,1000}\}$/.test(list.text) || !list.text.includes(",")) return undefined;
  const literal = (value: string): WordPart => ({ type: "Literal", pos: 0, end: 0, text: value, value });
  return list.text
    .slice(1, -1)
    .split(",")
    .map((item) => {
      const word = expandParts(
        parts.map((part) => (part === list ? literal(item) : part)),
        state,
      );
      return { ...word, glob: word.glob || /[*?[]/.test(item) };
    });
}

/** A lone unquoted variable may hold several words. A path stays whole, as placeholders do. */
export function expandToWords(node: WordNode, state: ShellState): Word[] {
  const listed = node.parts && node.text.length <= 4096 ? expandBraces(node.parts, state) : undefined;
  if (listed) return listed.map((word) => (/^[~{]/.test(node.text) ? withHome(word, state) : word));
  const word = expandWord(node, state);
  if (!word.known || !/^\$\{?\w+\}?$/.test(node.text) || isAbsolute(word.text)) return [word];
  return (word.text.match(/\S+/g) ?? []).map((text) => ({ ...word, text }));
}

/** Fills in `$NAME` and `${NAME}` as plain text, where no shell is involved. Unknown names stay. */
export function expandPlaceholders(text: string, variables: Variables): string {
  const names = Object.keys(variables).filter((name) => variables[name] !== undefined);
  return replaceReferences(text, names, (name) => variables[name] ?? "");
}
