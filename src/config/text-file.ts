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

/** Windows PowerShell writes UTF-16. A byte that is not UTF-8 becomes U+FFFD, as it does for the vendors. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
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
    return decode(readFileSync(file));
  } catch (error) {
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
