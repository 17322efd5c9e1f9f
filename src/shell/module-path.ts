import { dirname, resolve } from "node:path";
import { expandHome } from "../core/home-path.ts";
import type { Entry } from "../core/hook.ts";
import { expandPlaceholders } from "./words.ts";

/** The file that a module hook's `path` names. Trust and the handler have to agree on it. */
export function modulePath(written: string, entry: Entry, projectDir: string, home: string): string {
  const named = expandHome(expandPlaceholders(written, entry.paths), home);
  return resolve(entry.fromProject ? projectDir : dirname(entry.file), named);
}
