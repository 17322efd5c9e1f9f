import { type Stats, statSync } from "node:fs";

/** Follows links. Undefined whatever the reason: no such file, a file where a folder should be, no permission. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
