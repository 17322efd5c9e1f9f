import { lstatSync, readFileSync, statSync } from "node:fs";
import type { Position } from "../core/diagnostic.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import { inMib, MAX_SETTINGS_BYTES } from "../core/limits.ts";

/** Why a whole file cannot be used. */
export class UnreadableFile extends Error {
  readonly offset: number;

  constructor(message: string, offset: number = 0) {
    super(message);
    this.offset = offset;
  }
}

/** Undefined if there is no such file. */
export function readTextFile(file: string): string | UnreadableFile | undefined {
  try {
    const own = lstatSync(file, { throwIfNoEntry: false });
    if (!own) return undefined;
    const stats = own.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : own;
    if (!stats) return new UnreadableFile("It is a link to a file that does not exist. Repair or remove it.");
    if (!stats.isFile()) return new UnreadableFile("It is not a regular file.");
    if (stats.size > MAX_SETTINGS_BYTES)
      return new UnreadableFile(`It is larger than the limit of ${inMib(MAX_SETTINGS_BYTES)}.`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA")
      return new UnreadableFile("It is not UTF-8. Save it as UTF-8.");
    return codeOf(error) === "ENOTDIR" ? undefined : new UnreadableFile(`${messageOf(error)}.`);
  }
}

/** Turns offsets in a file's text into lines and columns. */
export function positionsIn(file: string, text: string): (offset: number) => Position {
  let lineStarts: number[] | undefined;
  return (offset) => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
    let [low, high] = [0, lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file, line: low + 1, column: offset - (lineStarts[low] ?? 0) + 1 };
  };
}
