import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

export function homeDir(env: Environment): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** A shell's PWD, and HOME, may lead through a link. */
export function realFolder(dir: string): string {
  return existsSync(dir) ? realpathSync.native(dir) : dir;
}

/** Where trust records, the journal and session state are kept. Create folders in it with mode 0o700. */
export function stateDir(env: Environment): string {
  return resolve(env.HOOKRAIL_HOME || join(homeDir(env), ".hookrail"));
}

export function isInside(dir: string, path: string): boolean {
  const way = relative(dir, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Loads a package on first use, so that its start-up cost falls only on those who need it. */
export function requirePackage(name: string): unknown {
  return createRequire(import.meta.url)(name);
}

let ownDir: string | undefined;

/** The folder of this package. Throws if a host has bundled the library without its files. */
export function packageDir(): string {
  ownDir ??= dirname(createRequire(import.meta.url).resolve("hookrail/package.json"));
  return ownDir;
}

/** A built program (`x.entry.ts` becomes `x.cjs`), or a file from an `assets` folder. */
export function runtimeFile(name: string): string {
  return join(packageDir(), "dist", "runtime", name);
}
