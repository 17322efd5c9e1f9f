import { statSync } from "node:fs";

/** Changes whenever the file does. Undefined if there is no such file. */
export function stampOf(path: string): string | undefined {
  try {
    const info = statSync(path);
    return info.isFile() ? `${info.ino} ${info.size} ${info.ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
