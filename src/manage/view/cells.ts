// Text measured in terminal cells, code point by code point as terminals do. Where they differ this errs on the wide
// side, because a row that overflows would put the rest of its text at the margin.
import { eastAsianWidth } from "get-east-asian-width";

export const PRINTABLE_ASCII: RegExp = /^[ -~]*$/;
// The emoji selector is a mark, but widens what it follows.
const TAKES_NO_CELL: RegExp = /(?!\ufe0f)[\p{Mn}\p{Me}]|\u200d/u;

export type Range = [start: number, end: number];

function cellsOf(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x300) return 1;
  return TAKES_NO_CELL.test(character) ? 0 : eastAsianWidth(code);
}

export function widthOf(text: string): number {
  if (PRINTABLE_ASCII.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += cellsOf(character);
  return width;
}

/** Where the longest part from `start` that fits in `room` cells ends. */
export function endOfFit(text: string, start: number, room: number): number {
  let [end, left] = [start, room];
  for (const character of text.slice(start)) {
    left -= cellsOf(character);
    if (left < 0) break;
    end += character.length;
  }
  return end;
}

/** Rows of at most `room` cells, broken after a space where one is near. Together they hold every character. */
export function rowsOf(text: string, room: number): Range[] {
  const rows: Range[] = [];
  for (let start = 0; start < text.length; ) {
    const full = endOfFit(text, start, room);
    const word = text.slice(start, full).lastIndexOf(" ") + 1;
    const end = full < text.length && word > (full - start) / 2 ? start + word : full;
    rows.push([start, end]);
    start = end;
  }
  return rows;
}
