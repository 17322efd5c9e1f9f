// The specifiers of `Edit(...)` and `Read(...)`, which are written as in .gitignore.
import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { isInside } from "../../core/places.ts";
import { compileRegex } from "../../core/safe-regex.ts";
import type { Place } from "./rule.ts";

/** `C:\a` is compared as `/c/a`. */
const withSlashes = (path: string): string =>
  path.replaceAll(sep, "/").replace(/^([A-Za-z]):/, (_all: string, drive: string) => `/${drive.toLowerCase()}`);

/** Where the path leads through links, also for a file that is yet to be written. */
function realPath(path: string, missing: number = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    return missing < 32 && dirname(path) !== path ? join(realPath(dirname(path), missing + 1), basename(path)) : path;
  }
}

/** Hits a path that fits the glob, and everything in a folder that does. Undefined if the glob cannot be read. */
export function compileGlob(glob: string): ((path: string) => boolean) | undefined {
  const options = { dot: true, noextglob: true, nonegate: true, posix: true, fastpaths: false };
  let source: string;
  try {
    source = picomatch.makeRe(glob.replace(/(?<!\\)[()|+]/g, "\\$&"), options).source;
  } catch {
    return undefined;
  }
  // These systems' disks ignore case by default.
  return compileRegex(source, { ignoreCase: process.platform === "darwin" || process.platform === "win32" });
}

export function compilePathRule(specifier: string): (path: string, place: Place) => boolean {
  const [, anchor = "", rest = ""] = /^(\/\/|~\/|\/|(?:\.\.?\/)+)?([\s\S]*)$/.exec(specifier) ?? [];
  const glob = rest.replace(/\/$/, "") || "**";
  const anyDepth = anchor === "" && !glob.includes("/");
  const fits = compileGlob(glob) ?? (() => true);

  function bases({ cwd, projectDir, settingsRoot, home }: Place): string[] {
    if (anchor === "~/") return [home];
    // An agent that has moved to a subfolder must not slip out from under a rule.
    return anchor === "/" ? [settingsRoot] : [resolve(cwd, anchor), resolve(projectDir, anchor)];
  }

  /** The path, or a folder that it is in. */
  function hits(way: string): boolean {
    const names = withSlashes(way).split("/").filter(Boolean);
    if (names.length > 256) return true;
    return names.some((_name, index) => fits(names.slice(0, index + 1).join("/")));
  }

  function holds(path: string, place: Place, follow: (path: string) => string): boolean {
    if (anchor === "//" || glob.startsWith("**/")) return hits(path);
    const ways = bases(place)
      .map(follow)
      .flatMap((base) => (isInside(base, path) ? [relative(base, path)] : []));
    if (!anyDepth) return ways.some(hits);
    return [basename(path), ...ways.flatMap((way) => way.split(sep))].some(fits);
  }

  return (named, place) => {
    const path = resolve(
      place.cwd,
      named.replace(/^~(?=\/|$)/, () => place.home),
    );
    return holds(path, place, (same) => same) || holds(realPath(path), place, realPath);
  };
}
