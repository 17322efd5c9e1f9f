// Finding the JSON in what a hook printed.
import { stripVTControlCharacters } from "node:util";
import { isObject, type JsonObject, tryParseJson } from "../../core/json.ts";

export type Printed =
  | { kind: "nothing" }
  | { kind: "json"; value: JsonObject }
  /** `objects` are the first and last JSON objects that stand on lines of their own in it. */
  | { kind: "text"; text: string; objects: JsonObject[]; brokenJson: boolean };

/** Bounds the cost of output that is full of unmatched braces. */
const MOST_FALSE_STARTS: number = 32;

/** Where the braces that open at `start` close, or -1. JSON strings hold no newline, so one ends the search. */
function closingBrace(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\n") return -1;
      if (character === "\\") at++;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at;
  }
  return -1;
}

function objectsOnOwnLines(text: string): JsonObject[] {
  const opening = /(?:^|\n)[^\S\n]*\{(?=\s*["}])/g;
  const restOfLine = /[^\S\n]*(\n|$)/y;
  const found: JsonObject[] = [];
  let falseStarts = 0;
  while (opening.test(text)) {
    const start = opening.lastIndex - 1;
    const lineEnd = text.indexOf("\n", start);
    // Past the limit, only objects that fit on one line are looked for.
    const searched = falseStarts < MOST_FALSE_STARTS || lineEnd < 0 ? text : text.slice(0, lineEnd);
    const end = closingBrace(searched, start) + 1;
    restOfLine.lastIndex = end;
    const value = end > 0 && restOfLine.test(text) ? tryParseJson(text.slice(start, end)) : undefined;
    if (isObject(value)) {
      found[Math.min(found.length, 1)] = value;
      opening.lastIndex = end;
    } else falseStarts++;
  }
  return found;
}

export function readPrinted(output: string): Printed {
  const text = output.trim();
  if (text === "") return { kind: "nothing" };
  const parsed = /^["{]/.test(text) ? tryParseJson(text) : undefined;
  // Gemini CLI and Qwen Code accept JSON that was encoded twice.
  const value = typeof parsed === "string" ? tryParseJson(parsed) : parsed;
  if (isObject(value)) return { kind: "json", value };
  // A lone CR, as after a progress bar, starts a line too. Colours, as from `jq -C`, are noise like any other.
  const objects = objectsOnOwnLines(stripVTControlCharacters(text).replaceAll("\r", "\n"));
  return { kind: "text", text, objects, brokenJson: /^\{(?!\{)/.test(text) && objects.length === 0 };
}
