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

export function nestsTooDeep(value: unknown, depth: number = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_NESTING || Object.values(value).some((item) => nestsTooDeep(item, depth + 1));
}
