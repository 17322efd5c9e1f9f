import type { Located } from "../core/document.ts";
import { MAX_NESTING } from "../core/limits.ts";
import { UnreadableFile } from "./text-file.ts";

/** Builds a located tree from a parser's events. In an object, a key comes before each value. */
export class TreeBuilder {
  root: Located | undefined;
  readonly #open: Located[] = [];
  #key: { key: string; offset: number } | undefined;

  get expectsKey(): boolean {
    return this.#open.at(-1)?.members !== undefined && this.#key === undefined;
  }

  key(key: string, offset: number): void {
    this.#key = { key, offset };
  }

  add(node: Located): void {
    const parent = this.#open.at(-1);
    if (!parent) this.root ??= node;
    parent?.items?.push(node);
    if (this.#key) parent?.members?.push({ ...this.#key, node });
    this.#key = undefined;
  }

  begin(kind: "object" | "list", offset: number): Located {
    if (this.#open.length >= MAX_NESTING)
      throw new UnreadableFile(`It is nested deeper than the limit of ${MAX_NESTING}.`, offset);
    const node: Located = kind === "object" ? { value: {}, offset, members: [] } : { value: [], offset, items: [] };
    this.add(node);
    this.#open.push(node);
    return node;
  }

  end(): void {
    const node = this.#open.pop();
    if (node?.items) node.value = node.items.map(({ value }) => value);
    if (node?.members) node.value = Object.fromEntries(node.members.map((member) => [member.key, member.node.value]));
  }
}
