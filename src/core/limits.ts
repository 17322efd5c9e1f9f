const MIB: number = 1024 * 1024;

export const MAX_OUTPUT_BYTES: number = 16 * MIB;
export const MAX_EVENT_BYTES: number = 64 * MIB;
export const MAX_SETTINGS_BYTES: number = 8 * MIB;
/** In one settings file. */
export const MAX_ENTRIES: number = 10_000;
/** For settings, events and answers alike. */
export const MAX_NESTING: number = 200;
/** Node's timers overflow beyond this. */
export const MAX_TIMEOUT_MS: number = 2 ** 31 - 1;

export function inMib(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

/** The length of all the text in a value. Infinity if it is nested too deep, as a circular one is. */
export function textLengthOf(value: unknown, depth: number = 0): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length : 1;
  let length = depth >= MAX_NESTING ? Infinity : 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (length === Infinity) break;
    length += textLengthOf(item, depth + 1);
  }
  return length;
}

export function nestsTooDeep(value: unknown): boolean {
  return textLengthOf(value) === Infinity;
}
