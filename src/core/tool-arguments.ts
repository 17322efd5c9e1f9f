// A built-in tool's arguments, from one vocabulary to another by way of Gemini's.
import { isObject, type JsonObject, withoutUndefined } from "./json.ts";
import { type Spelling, spellingOf, TOOL_KINDS, type ToolKind, VOCABULARIES, type Vocabulary } from "./tool-table.ts";

export type Renames = readonly (readonly [from: string, to: string])[];

export function reversed(renames: Renames): Renames {
  return renames.map(([from, to]) => [to, from]);
}

/** A key that is in the way trades places with the real argument, so that a decoy can neither hide it nor get lost. */
export function renameKeys(args: JsonObject, renames: Renames): JsonObject {
  if (renames.length === 0) return args;
  const moves = new Map(renames.filter(([from, to]) => from !== to && Object.hasOwn(args, from)));
  if (moves.size === 0) return args;
  const taken = new Set(moves.values());
  const vacated = [...moves.keys()].filter((key) => !taken.has(key));
  const place = (key: string): string => moves.get(key) ?? (taken.has(key) ? (vacated.shift() ?? key) : key);
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [place(key), value]));
}

const renamesOf = (spelling: Spelling): Renames => Object.entries(spelling.args ?? {});
const asNumber = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);

function toLineRange(args: JsonObject, firstLine: number): JsonObject {
  const [offset, limit] = [asNumber(args.offset), asNumber(args.limit)];
  const start = offset === undefined ? undefined : offset - firstLine + 1;
  const end = limit === undefined ? undefined : (start ?? 1) + limit - 1;
  return withoutUndefined({ ...args, offset: undefined, limit: undefined, start_line: start, end_line: end });
}

function toOffsetAndLimit(args: JsonObject, firstLine: number): JsonObject {
  const [start, end] = [asNumber(args.start_line), asNumber(args.end_line)];
  const offset = start === undefined ? undefined : start - 1 + firstLine;
  const limit = end === undefined ? undefined : end - (start ?? 1) + 1;
  return withoutUndefined({ ...args, start_line: undefined, end_line: undefined, offset, limit });
}

function renameInTodos(args: JsonObject, renames: Renames): JsonObject {
  if (!Array.isArray(args.todos)) return args;
  return { ...args, todos: args.todos.map((todo: unknown) => (isObject(todo) ? renameKeys(todo, renames) : todo)) };
}

// Gemini's fetch tool has its URLs inside `prompt`. The others have a `url`.
function withUrlInPrompt({ url, ...args }: JsonObject): JsonObject {
  if (typeof url !== "string") return args;
  const prompt = typeof args.prompt === "string" ? args.prompt : "";
  return { ...args, prompt: prompt.includes(url) ? prompt : `${url} ${prompt}`.trim() };
}

const URL_IN_TEXT: RegExp = /https?:\/\/[^\s<>"']*[^\s<>"'.,;:!?)]/i;

function withUrlApart(args: JsonObject): JsonObject {
  const { prompt } = args;
  const url = typeof prompt === "string" ? URL_IN_TEXT.exec(prompt)?.[0] : undefined;
  return url === undefined ? args : { ...args, url, prompt: String(prompt).replace(url, "").trim() };
}

export function translateArguments(kind: ToolKind, args: JsonObject, from: Vocabulary, to: Vocabulary): JsonObject {
  const [source, target] = [spellingOf(kind, from), spellingOf(kind, to)];
  if (source === target) return args;
  let result = renameKeys(args, reversed(renamesOf(source)));
  if (source.firstLine !== target.firstLine) {
    if (source.firstLine !== undefined) result = toLineRange(result, source.firstLine);
    if (target.firstLine !== undefined) result = toOffsetAndLimit(result, target.firstLine);
  }
  if (kind === "todos" && from === "gemini") result = renameInTodos(result, [["description", "content"]]);
  if (kind === "todos" && to === "gemini") result = renameInTodos(result, [["content", "description"]]);
  if (kind === "fetch" && from === "gemini") result = withUrlApart(result);
  if (kind === "fetch" && to === "gemini") result = withUrlInPrompt(result);
  return renameKeys(result, renamesOf(target));
}

const TELLING: ReadonlySet<string> = new Set([
  ...["offset", "limit", "url"],
  ...TOOL_KINDS.flatMap((kind) => VOCABULARIES.flatMap((vocabulary) => renamesOf(spellingOf(kind, vocabulary)).flat())),
]);

/** If not, the arguments fit every vocabulary alike. */
export function hasTellingArgument(args: JsonObject): boolean {
  for (const key in args) if (TELLING.has(key)) return true;
  return false;
}

/** How many of the arguments are peculiar to this spelling. It tells vocabularies apart that share a tool's name. */
export function argumentFit(kind: ToolKind, vocabulary: Vocabulary, args: JsonObject): number {
  const spelling = spellingOf(kind, vocabulary);
  const has = (key: string): boolean => Object.hasOwn(args, key);
  const renamed = renamesOf(spelling).reduce((fit, [ours, theirs]) => fit + Number(has(theirs)) - Number(has(ours)), 0);
  const ranged = spelling.firstLine !== undefined && (has("offset") || has("limit")) && !has("start_line");
  return renamed + Number(ranged) + Number(kind === "fetch" && vocabulary !== "gemini" && has("url"));
}
