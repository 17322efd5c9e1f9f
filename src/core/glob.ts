// Globs from settings and commands. The glob libraries compile to patterns that backtrack, so one could hang the host.
import { readdirSync } from "node:fs";
import { join, parse, resolve, sep } from "node:path";
import { compileRegex } from "./safe-regex.ts";

const LONGEST_SEGMENT: number = 1024;
const MOST_MATCHES: number = 10_000;
const GLOB_TOKEN: RegExp = /(?<=^|\/)(?:\*\*\/)+|\*+|\[[!^]?[^\]/[\\]+\]|\{[^{}]*,[^{}]*\}|\\?[\s\S]/g;

/** As a regular expression, without anchors. */
export function globSource(glob: string): string {
  return glob.replace(GLOB_TOKEN, (token) => {
    if (token.startsWith("*")) return token.endsWith("/") ? "(?:.*/)?" : "[^/]*";
    if (token === "?") return "[^/]";
    if (/^\[./.test(token)) return token.replace(/^\[!/, "[^");
    if (/^\{./.test(token)) return `(?:${token.slice(1, -1).split(",").map(globSource).join("|")})`;
    return token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  });
}

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

/** The absolute paths that a shell would put for the pattern. Those that end in a plain name need not exist. */
export function expandGlob(pattern: string, cwd: string, skipped?: string): string[] {
  const path = resolve(cwd, pattern);
  const { root } = parse(path);
  let found = [root];
  for (const segment of path.slice(root.length).split(sep)) {
    const isPattern = segment.length <= LONGEST_SEGMENT && /[*?[{]/.test(segment);
    const fits = isPattern ? compileRegex(`^${globSource(segment)}$`) : undefined;
    // The folders above the pattern may have such characters in their real names.
    const wanted = (name: string): boolean =>
      name === segment ||
      (name !== skipped && (segment.startsWith(".") || !name.startsWith(".")) && fits?.(name) === true);
    const names = (dir: string): string[] => (isPattern ? namesIn(dir).filter(wanted) : [segment]);
    found = found.flatMap((dir) => names(dir).map((name) => join(dir, name))).slice(0, MOST_MATCHES);
  }
  return found;
}
