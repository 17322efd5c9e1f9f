// Edits to a settings file that touch nothing else in it, so that removing what was added gives back the same bytes.
// jsonc-parser's own `modify` re-wraps the neighbours of an edit, and deletes the comments between them.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { positionsIn } from "../../config/text-file.ts";
import type { Position } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";

const endOf = (node: Node): number => node.offset + node.length;

function splice(text: string, start: number, end: number, inserted: string = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** The offset of the comma that follows a node, if one does. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

export class JsoncFile {
  readonly file: string;
  /** Undefined where there was no file. */
  readonly original: string | undefined;
  text: string;

  constructor(file: string, text: string | undefined) {
    this.file = file;
    this.original = text;
    this.text = text?.trim() ? text : "{}\n";
  }

  /** Parsed anew after each edit. Throws if the file is broken, since an edit could then lose something. */
  get root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) this.refuse(error.offset, `This is not valid JSON (${printParseErrorCode(error.error)})`);
    if (root?.type !== "object") this.refuse(0, "This must be a JSON object");
    return root;
  }

  positionOf(offset: number): Position {
    return positionsIn(this.file, this.text)(offset);
  }

  refuse(offset: number, problem: string): never {
    const { line, column } = this.positionOf(offset);
    throw new UsageError(`${this.file}:${line}:${column}  ${problem}. Nothing was changed.`);
  }

  /** The value at a path of keys. Of repeated keys, the last counts. */
  find(path: readonly string[], ignoreCase: boolean = false): Node | undefined {
    const fold = (key: string): string => (ignoreCase ? key.toLowerCase() : key);
    const below = (node: Node | undefined, key: string): Node | undefined =>
      node?.type === "object"
        ? node.children?.findLast(({ children }) => fold(children?.[0]?.value) === fold(key))?.children?.[1]
        : undefined;
    return path.reduce(below, this.root);
  }

  /** Adds a last item to an array or, with a key, a last member to an object, in the file's own style. */
  append(container: Node, value: unknown, key?: string): void {
    const { text } = this;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const outer = indentAt(text, container.offset);
    const json = (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step);
    const last = container.children?.at(-1);
    const closer = endOf(container) - 1;
    const at = text.slice(0, closer).trimEnd().length;
    const trailingComma = last !== undefined && commaAfter(text, last) !== undefined;
    const lines = `\n${json}`.replaceAll("\n", newline + outer + step) + (trailingComma ? "," : "");
    this.text = splice(text, at, at, last || at < closer ? lines : lines + newline + outer);
    if (last && !trailingComma) this.text = splice(this.text, endOf(last), endOf(last), ",");
  }

  /** Removes an array's item, or the member that has this value. */
  remove(value: Node): void {
    const node = value.parent?.type === "property" ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const [own, before] = [commaAfter(this.text, node), previous && commaAfter(this.text, previous)];
    if (own !== undefined) this.text = splice(this.text, own, own + 1);
    // The line break before it may be what ends a comment. If so, it can go only if another one follows.
    const start = this.text.slice(0, node.offset).trimEnd().length;
    const afterComment = this.text.slice(previous ? endOf(previous) : node.parent?.offset, start).includes("//");
    const endsLine = /^[ \t]*\r?\n/.test(this.text.slice(endOf(node)));
    this.text = splice(this.text, afterComment && !endsLine ? node.offset : start, endOf(node));
    if (own === undefined && before !== undefined) this.text = splice(this.text, before, before + 1);
  }

  textOf(node: Node): string {
    return this.text.slice(node.offset, endOf(node));
  }

  replace(node: Node, text: string): void {
    this.text = splice(this.text, node.offset, endOf(node), text);
  }

  /** Whether there is nothing between its brackets, not even a comment. */
  isBlank(container: Node): boolean {
    return this.text.slice(container.offset + 1, endOf(container) - 1).trim() === "";
  }
}
