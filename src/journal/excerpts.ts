// Masking comes before cutting, as half a secret no longer looks like one.

export type Mask = (text: string) => string;

// Of a huge text only the two ends are masked. What lies near their inner edges may be half a secret, and is dropped.
const WINDOW: number = 32 * 1024;
const LONGEST_SECRET: number = 16 * 1024;

function maskedEnds(text: string, mask: Mask): [string, string] {
  return [mask(text.slice(0, WINDOW)).slice(0, -LONGEST_SECRET), mask(text.slice(-WINDOW)).slice(LONGEST_SECRET)];
}

/** Joins the start of one text to the end of another, without splitting a surrogate pair. */
function joinEnds([start, end]: [string, string], length: number): string {
  const head = start.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  const tail = end.slice(-length / 2).replace(/^[\udc00-\udfff]/, "");
  return `${head} […] ${tail}`;
}

/** The text without its secrets. If it is over `length`, its start and its end, where errors usually stand. */
export function maskedExcerpt(text: string, length: number, mask: Mask): string {
  if (text.length > 2 * WINDOW) return joinEnds(maskedEnds(text, mask), length);
  const masked = mask(text);
  return masked.length > length ? joinEnds([masked, masked], length) : masked;
}
