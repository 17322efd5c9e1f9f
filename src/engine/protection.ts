// The files that decide which hooks run.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { discover } from "../config/discover.ts";
import { DIALECT_NAMES } from "../core/hook.ts";
import { homeDir, isInside, stateDir } from "../core/places.ts";
import { coveredFiles } from "../trust/fingerprint.ts";
import type { Catalog } from "./catalog.ts";

/** With links resolved as far as the path exists, and in one case where file names have none. */
function comparable(path: string): string {
  const parent = dirname(path);
  const real = existsSync(path)
    ? realpathSync.native(path)
    : parent === path
      ? path
      : join(comparable(parent), basename(path));
  return process.platform === "linux" ? real : real.toLowerCase();
}

/** Undefined if the project has no trusted hook. */
export function protectedPaths(catalog: Catalog): ((path: string) => boolean) | undefined {
  const { projectDir, env } = catalog;
  const { trust } = catalog.standing();
  const waived = catalog.entries.some((entry) => entry.fromProject && catalog.waives(entry.dialect));
  if (!waived && !(trust.folderTrusted && [...trust.names].some((name) => name.startsWith("hook-")))) return undefined;

  // Every dialect counts, loaded here or not: another agent may be working in the project too.
  const found =
    catalog.dialects.length === DIALECT_NAMES.length ? catalog.found : discover(projectDir, env, DIALECT_NAMES);
  const entries = found.files.flatMap((file) => file.entries);
  const files = [
    ...found.sources.filter(({ owner }) => !owner).map(({ file }) => file),
    ...entries.flatMap((entry) => [entry.file, ...coveredFiles(entry, projectDir, env).map(({ path }) => path)]),
    join(projectDir, ".hookrail", "bridge.json"),
  ];
  // Nothing in the user's folders needs trust, so a new file there would run unasked.
  const folders = [
    stateDir(env),
    join(homeDir(env), ".hookrail"),
    ...found.folders.filter((dir) => !isInside(projectDir, dir)),
  ].map(comparable);
  const exact = new Set([...new Set(files)].map(comparable));
  return (path) => {
    const target = comparable(resolve(projectDir, path));
    return exact.has(target) || folders.some((dir) => isInside(dir, target));
  };
}
