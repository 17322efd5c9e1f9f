import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { writeWhole } from "../../core/write-whole.ts";
import { BLANK } from "../records.ts";
import { JsoncFile } from "./jsonc-edit.ts";

export interface FileChange {
  file: string;
  /** Absent where there is no file. */
  before?: string;
  after?: string;
}

function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  if (!statSync(file).isFile()) throw new UsageError(`${file} is not a regular file.`);
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new UsageError(`${file} is not UTF-8, so editing it would damage it. Save it as UTF-8.`);
  return bytes.toString("utf8");
}

/** Edits to several files, held back until all of them are known to be possible. */
export class Draft {
  readonly #files: Map<string, { unedited: string; edited: JsoncFile }> = new Map();
  readonly #blanks: Map<string, string | undefined> = new Map();

  open(file: string): JsoncFile {
    const opened = this.#files.get(file);
    if (opened) return opened.edited;
    const edited = new JsoncFile(file, readText(file));
    this.#files.set(file, { unedited: edited.text, edited });
    return edited;
  }

  /** What the file is to hold if it is left with nothing in it. */
  whenEmpty(file: string, blank: string | undefined): void {
    this.#blanks.set(file, blank);
  }

  /** Any other file that is left with nothing in it goes, unless it is a link to one that is kept elsewhere. */
  changes(): FileChange[] {
    return [...this.#files].flatMap(([file, { unedited, edited }]) => {
      const { original: before, text } = edited;
      if (text === unedited) return [];
      if (!BLANK.test(text)) return { file, before, after: text };
      const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
      return { file, before, after: this.#blanks.get(file) ?? (isLink ? text : undefined) };
    });
  }
}

/** `isPrivate` says which new files are for their owner alone. A file that is there keeps its mode. */
export function applyChanges(changes: readonly FileChange[], isPrivate: boolean): void {
  for (const { file, before, after } of changes) {
    if (after === undefined) {
      rmSync(file, { force: true });
      if (!lstatSync(dirname(file)).isSymbolicLink() && readdirSync(dirname(file)).length === 0)
        rmdirSync(dirname(file));
    } else {
      mkdirSync(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : undefined });
      writeWhole(file, after, isPrivate && before === undefined ? { mode: 0o600 } : {});
    }
  }
}
