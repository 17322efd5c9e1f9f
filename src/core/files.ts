// Looking at files that may be absent or out of reach. Nothing here throws.
import { accessSync, readFileSync, type Stats, statSync } from "node:fs";

/** Follows links. Undefined whatever the reason: no such file, a file where a folder should be, no permission. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `mode` is one of `constants.R_OK`, `W_OK` and `X_OK`. */
export function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** Undefined unless it is a regular file of at most this size that can be read. */
export function smallText(path: string, mostBytes: number): string | undefined {
  const stats = statOf(path);
  try {
    return stats?.isFile() && stats.size <= mostBytes ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
