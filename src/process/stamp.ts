import { statOf } from "../core/files.ts";

/** Changes when one of these appears, goes, or is written to; for a folder, when its entries change. */
export function stampOf(paths: Iterable<string>): string {
  let stamp = "";
  for (const path of paths) {
    const file = statOf(path);
    stamp += file ? ` ${file.ino}:${file.ctimeMs}:${file.size}` : " -";
  }
  return stamp;
}
