import { compileRegex } from "../../core/safe-regex.ts";

/** Whether the whole text fits a pattern in which `*` is any text. The first place where a piece fits is always the best. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

/** As `fitsWildcard`, and `?` is any one character. */
export function compileWildcard(pattern: string): (text: string) => boolean {
  if (!pattern.includes("?")) return (text) => fitsWildcard(pattern, text);
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replaceAll("?", "[\\s\\S]")
    .replace(/\*+/g, "[\\s\\S]*");
  return compileRegex(`^${source}$`) ?? (() => true);
}
