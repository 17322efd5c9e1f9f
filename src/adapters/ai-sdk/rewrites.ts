import type { Part } from "./sdk.ts";

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The texts of one reply that hooks have changed. Nothing that holds a copy of an original is passed on. */
export class Rewrites {
  readonly #all: { before: string; after: string }[] = [];

  get any(): boolean {
    return this.#all.length > 0;
  }

  /** Returns `after`. */
  note(before: string, after: string): string {
    if (before !== after) this.#all.push({ before, after });
    return after;
  }

  /** A part's metadata may repeat or quote the reply. Other metadata stays, as a provider may need its signatures back. */
  withoutCopies(part: Part): Part {
    const isCopy = (text: string): boolean =>
      this.#all.some(
        ({ before, after }) =>
          (before !== "" && text.includes(before)) || (before.includes(text) && !after.includes(text)),
      );
    return this.any && stringsIn(part.providerMetadata).some(isCopy) ? { ...part, providerMetadata: undefined } : part;
  }
}
