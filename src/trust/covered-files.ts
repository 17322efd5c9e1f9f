// From what a command names to the project files that it runs, as they are on disk now.
import { readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { digestOf } from "../core/digest.ts";
import { statOf } from "../core/files.ts";
import { expandGlob } from "../core/glob.ts";
import { asObject, type JsonObject, tryParseJson } from "../core/json.ts";
import { MAX_SETTINGS_BYTES } from "../core/limits.ts";
import { isInside } from "../core/places.ts";
import { type Target, targetsOf } from "../shell/scripts.ts";
import type { Variables } from "../shell/words.ts";
import { fileDigest, MISSING } from "./file-digest.ts";

export interface CoveredFile {
  /** Absolute. */
  path: string;
  /** Of its bytes; for a `package.json`, of the scripts that are run. */
  digest: string;
}

interface Search {
  readonly projectDir: string;
  readonly variables: Variables;
  readonly files: Map<string, string>;
  /** For each `package.json`, the scripts that are run, by name. */
  readonly scripts: Map<string, Map<string, unknown>>;
}

const ENDINGS: readonly string[] = [".js", ".cjs", ".mjs", ".ts", ".mts", ".cts", ".tsx", ".jsx"];
const WORKSPACE_DEPTHS: readonly string[] = ["", "*/", "*/*/", "*/*/*/"];
const MAX_PACKAGE_SCRIPTS: number = 256;

export function readManifest(path: string): JsonObject | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > MAX_SETTINGS_BYTES) return undefined;
  try {
    return asObject(tryParseJson(new TextDecoder().decode(readFileSync(path))));
  } catch {
    return undefined;
  }
}

/** The files that may start when an interpreter is given this path, which is not itself a file. */
export function entryFiles(path: string, resolves: boolean): string[] {
  const withEndings = (stem: string): string[] => (resolves ? ENDINGS.map((ending) => stem + ending) : []);
  const main = resolves ? readManifest(join(path, "package.json"))?.main : undefined;
  const named = typeof main === "string" ? [resolve(path, main), ...withEndings(resolve(path, main))] : [];
  const inside = [...named, ...withEndings(join(path, "index")), join(path, "__main__.py"), join(path, "main.go")];
  // tsx and Bun take `guard.js` to mean `guard.ts`.
  return [...withEndings(path.replace(/\.[cm]?js$/, "")), ...inside].filter((file) => statOf(file)?.isFile());
}

/** The path as the project spells it, if it is in the project or a link leads there. */
function inProject(path: string, projectDir: string): string | undefined {
  if (isInside(projectDir, path)) return path;
  try {
    const [root, real] = [realpathSync.native(projectDir), realpathSync.native(path)];
    return isInside(root, real) ? join(projectDir, relative(root, real)) : undefined;
  } catch {
    return undefined;
  }
}

function addFile(named: string, search: Search, how: { required: boolean; resolves: boolean }): void {
  const path = inProject(named, search.projectDir);
  if (path === undefined) return;
  const digest = fileDigest(path);
  const isFile = digest !== MISSING && digest !== "folder";
  const entries = isFile ? [] : entryFiles(path, how.resolves);
  for (const file of entries) search.files.set(file, fileDigest(file));
  if (isFile || (how.required && entries.length === 0)) search.files.set(path, digest);
}

function addPackageScript(manifest: string, name: string, search: Search): void {
  const run = search.scripts.get(manifest) ?? new Map<string, unknown>();
  const scripts = asObject(readManifest(manifest)?.scripts) ?? {};
  for (const key of [`pre${name}`, name, `post${name}`]) {
    if (!Object.hasOwn(scripts, key) || run.has(key) || run.size >= MAX_PACKAGE_SCRIPTS) continue;
    const [line, dir] = [scripts[key], dirname(manifest)];
    search.scripts.set(manifest, run.set(key, line));
    for (const target of typeof line === "string" ? targetsOf(line, { ...search.variables, PWD: dir }) : []) {
      add({ ...target, path: resolve(dir, target.path) }, search);
    }
  }
}

function manifestsFor(folder: string, workspaces: boolean, projectDir: string): string[] {
  let dir = inProject(folder, projectDir);
  if (dir === undefined) return [];
  while (relative(projectDir, dir) !== "" && !statOf(join(dir, "package.json"))) dir = dirname(dir);
  if (!workspaces) return [join(dir, "package.json")];
  return WORKSPACE_DEPTHS.flatMap((folders) => expandGlob(`${folders}package.json`, projectDir, "node_modules"));
}

function add(target: Target, search: Search): void {
  const { projectDir } = search;
  if (target.kind === "package-script") {
    for (const manifest of manifestsFor(target.path, target.workspaces, projectDir)) {
      addPackageScript(manifest, target.name, search);
    }
  } else if (target.kind === "glob") {
    const matches = isInside(projectDir, target.path) ? expandGlob(target.path, projectDir) : [];
    // A pattern that matches nothing is passed on as it is.
    for (const path of [...matches, target.path]) addFile(path, search, { required: false, resolves: false });
  } else addFile(target.path, search, { required: target.kind === "script", resolves: target.resolves });
}

/** Sorted by path. The targets' paths must be absolute. */
export function filesBehind(targets: readonly Target[], projectDir: string, variables: Variables): CoveredFile[] {
  const search: Search = { projectDir, variables, files: new Map(), scripts: new Map() };
  for (const target of targets) add(target, search);
  for (const [manifest, run] of search.scripts) {
    if (!search.files.has(manifest)) search.files.set(manifest, digestOf(JSON.stringify([...run])));
  }
  return [...search.files].map(([path, digest]) => ({ path, digest })).sort((a, b) => (a.path < b.path ? -1 : 1));
}
