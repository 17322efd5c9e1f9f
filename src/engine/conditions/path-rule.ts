// The specifiers of `Edit(...)` and `Read(...)`, which are written as in .gitignore.
import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { globSource } from "../../core/glob.ts";
import { expandHome } from "../../core/home-path.ts";
import { isInside } from "../../core/places.ts";
import { compileRegex } from "../../core/safe-regex.ts";
import type { Folders } from "./rule.ts";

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

/** Hits a path that fits the glob, and everything in a folder that does. */
function compileGlob(glob: string, anyDepth: boolean): (path: string) => boolean {
  // These systems' disks ignore case by default.
  const ignoreCase = process.platform === "darwin" || process.platform === "win32";
  const fits = compileRegex(`${anyDepth ? "" : "^"}${globSource(`/${glob}/`)}`, { ignoreCase }) ?? (() => true);
  return (path) =>
    fits(
      `/${withSlashes(path)
        .replace(/^\//, "")
        .replace(/[\n\r\u2028\u2029]/g, " ")}/`,
    );
}

export function compilePathRule(specifier: string): (path: string, place: Folders) => boolean {
  const [, anchor = "", rest = ""] = /^(\/\/|~\/|\/|(?:\.\.?\/)+)?([\s\S]*)$/.exec(specifier) ?? [];
  const glob = rest.replace(/\/$/, "") || "**";
  const anyDepth = anchor === "" && !glob.includes("/");
  const fits = compileGlob(glob, anyDepth);

  function bases({ cwd, projectDir, settingsRoot, home }: Folders): string[] {
    if (anchor === "~/") return [home];
    // An agent that has moved to a subfolder must not slip out from under a rule.
    return anchor === "/" ? [settingsRoot] : [resolve(cwd, anchor), resolve(projectDir, anchor)];
  }

  function holds(path: string, place: Folders, follow: (path: string) => string): boolean {
    if (anchor === "//" || glob.startsWith("**/")) return fits(path);
    const ways = bases(place)
      .map(follow)
      .flatMap((base) => (isInside(base, path) ? [relative(base, path)] : []));
    return ways.some(fits) || (anyDepth && fits(basename(path)));
  }

  return (named, place) => {
    const path = resolve(place.cwd, expandHome(named, place.home));
    return holds(path, place, (same) => same) || holds(realPath(path), place, realPath);
  };
}
