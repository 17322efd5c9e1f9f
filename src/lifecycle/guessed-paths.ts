// For a tool that is not built in, such as one of an MCP file server, only names can tell what a call does to files.
import type { JsonObject } from "../core/json.ts";

export interface GuessedPaths {
  paths: string[];
  kind: "read" | "change" | "remove";
}

const REMOVES: RegExp = /delete|remove|move|rename/i;
const CHANGES: RegExp = /write|edit|patch|replace|append|insert|update|create|save|copy/i;
/** As in `editor_read_file`. */
const READS: RegExp = /(^|[_-])(read|get|list|view|search)([_A-Z-]|$)/;
const PATH_ARGUMENT: RegExp = /path|file|dir|source|dest|target|^(src|dst)$/i;

export function guessPaths(name: string, args: JsonObject): GuessedPaths {
  const values = Object.entries(args).flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? value : []));
  // `file_text` and its like hold what is to be written.
  const paths = values.filter((value): value is string => typeof value === "string" && !value.includes("\n"));
  // Words before a verb of reading are the server's name. `search_and_replace` still writes.
  const verbs = name.slice(Math.max(0, name.search(READS)));
  return { paths, kind: REMOVES.test(verbs) ? "remove" : CHANGES.test(verbs) ? "change" : "read" };
}
