import { closest, distance } from "fastest-levenshtein";

/** The known name that `name` is most likely a misspelling of. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || name.length > 100) return undefined;
  const typed = name.toLowerCase();
  const folded = known.map((candidate) => candidate.toLowerCase());
  const best = closest(typed, folded);
  return distance(typed, best) <= Math.max(1, Math.floor(typed.length / 4)) ? known[folded.indexOf(best)] : undefined;
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
}
