import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../core/errors.ts";

/** The git root above `cwd`, else `cwd`. */
export function findProjectRoot(cwd: string): string {
  for (let dir = resolve(cwd); ; dir = dirname(dir)) {
    if (existsSync(join(dir, ".git"))) return dir;
    if (dirname(dir) === dir) return resolve(cwd);
  }
}

export function resolveProject(given: string | undefined): string {
  const dir = given ?? findProjectRoot(process.cwd());
  if (!existsSync(dir) || !statSync(dir).isDirectory()) throw new UsageError(`The project "${dir}" is not a folder.`);
  return realpathSync.native(dir);
}
