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

const isPattern = (segment: string): boolean => segment.length <= LONGEST_SEGMENT && /[*?[{]/.test(segment);

/** For one name of a path. A range, a named class or a list within a list is taken for any text. */
function compileSegment(segment: string): (name: string) => boolean {
  if (!isPattern(segment)) return (name) => name === segment;
  const plain = /\{[^}]*\{|\{\w+\.\.\w|\[:/.test(segment) ? segment.replace(/[[{].*[\]}]/s, "*") : segment;
  const fits = compileRegex(`^${globSource(plain)}$`);
  const reachesHidden = /^(\{(.*[{,])?)?\./.test(segment);
  // The folders above the pattern may have such characters in their real names.
  return (name) => name === segment || ((reachesHidden || !name.startsWith(".")) && fits?.(name) === true);
}

/** Whether a shell could put a path for the pattern. Both are absolute. Reads no folder. */
export function compileShellGlob(pattern: string): (path: string) => boolean {
  const steps = pattern.split(sep).map((segment) => ({ fits: compileSegment(segment), repeats: segment === "**" }));
  return (path) => {
    const names = path.split(sep);
    /** How many of the names the steps so far can stand for. */
    let counts = new Set([0]);
    for (const { fits, repeats } of steps) {
      // A loop over a set also visits what is added to it meanwhile.
      const next = repeats ? counts : new Set<number>();
      for (const count of counts) if (count < names.length && fits(names[count] ?? "")) next.add(count + 1);
      counts = next;
    }
    return counts.has(names.length);
  };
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
    const fits = compileSegment(segment);
    const wanted = (name: string): boolean => name !== skipped && fits(name);
    const names = (dir: string): string[] => (isPattern(segment) ? namesIn(dir).filter(wanted) : [segment]);
    found = found.flatMap((dir) => names(dir).map((name) => join(dir, name))).slice(0, MOST_MATCHES);
  }
  return found;
}
