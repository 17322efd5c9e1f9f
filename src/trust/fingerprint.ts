import { relative, sep } from "node:path";
import { digestOf } from "../core/digest.ts";
import { type Entry, isHook } from "../core/hook.ts";
import { canonicalJson } from "../core/json.ts";
import { type Environment, homeDir, isInside } from "../core/places.ts";
import type { Target } from "../shell/scripts.ts";
import type { Variables } from "../shell/words.ts";
import { type CoveredFile, filesBehind } from "./covered-files.ts";
import { fileDigest } from "./file-digest.ts";
import { hookTargets, variablesOf } from "./hook-targets.ts";
import { trustedPathOf } from "./project-key.ts";

/** What is worked out once for an entry, so that a firing costs one `stat` for each file. */
interface Memo {
  projectDir: string;
  home: string;
  targets: Target[];
  /** The main checkout, if this is a worktree and the hook names a file over there. */
  main: string | undefined;
  variables: Variables;
  /** `direct` if each target was one plain file of the project, so that nothing but their bytes can change the result. */
  last?: { files: CoveredFile[]; fingerprint: string; direct: boolean };
}

const memos: WeakMap<Entry, Memo> = new WeakMap();

function memoOf(entry: Entry, projectDir: string, env: Environment): Memo {
  const home = homeDir(env);
  let memo = memos.get(entry);
  if (memo?.projectDir !== projectDir || memo.home !== home) {
    const targets = entry.fromProject ? hookTargets(entry, projectDir, env) : [];
    const outside = targets.filter(({ path }) => !isInside(projectDir, path));
    const root = outside.length > 0 ? trustedPathOf(projectDir) : projectDir;
    const main = outside.some(({ path }) => isInside(root, path)) ? root : undefined;
    memo = { projectDir, home, targets, main, variables: variablesOf(entry, projectDir, env) };
    memos.set(entry, memo);
  }
  return memo;
}

const isDigest = (digest: string): boolean => /^[0-9a-f]{32}$/.test(digest);

const sameFiles = (a: readonly CoveredFile[], b: readonly CoveredFile[]): boolean =>
  a.length === b.length && a.every(({ path, digest }, index) => path === b[index]?.path && digest === b[index].digest);

/** The project files that a project's hook executes or sources. Other hooks need no trust, and cover none. */
export function coveredFiles(entry: Entry, projectDir: string, env: Environment): CoveredFile[] {
  const { targets, main, variables } = memoOf(entry, projectDir, env);
  if (targets.length === 0) return [];
  const own = filesBehind(targets, projectDir, variables);
  if (main === undefined) return own;
  const outside = targets.filter(({ path }) => !isInside(projectDir, path));
  return [...own, ...filesBehind(outside, main, variables)];
}

/** 32 hex digits over the definition and its covered files. For a project's hook, it is the same in every checkout. */
export function fingerprintOf(entry: Entry, projectDir: string, env: Environment): string {
  const memo = memoOf(entry, projectDir, env);
  if (memo.last?.direct && memo.last.files.every(({ path, digest }) => fileDigest(path) === digest))
    return memo.last.fingerprint;
  const files = coveredFiles(entry, projectDir, env);
  if (memo.last && sameFiles(memo.last.files, files)) return memo.last.fingerprint;
  const portable = (path: string): string =>
    relative(memo.main && !isInside(projectDir, path) ? memo.main : projectDir, path)
      .split(sep)
      .join("/");
  const { written, dialect, owner } = entry;
  const file = entry.fromProject ? portable(entry.file) : entry.file;
  const covered = files
    .map(({ path, digest }) => [portable(path), digest])
    .sort(([a = ""], [b = ""]) => (a < b ? -1 : 1));
  // A mistake in the lists around an entry stops it from running, and leaves it as written.
  const skipped = isHook(entry) ? {} : { skipped: true };
  const fingerprint = digestOf(canonicalJson({ version: 1, written, dialect, owner, file, covered, ...skipped }));
  const isPlainFile = ({ kind, path }: Target): boolean =>
    kind !== "glob" && kind !== "package-script" && files.some((file) => file.path === path && isDigest(file.digest));
  memo.last = { files, fingerprint, direct: memo.targets.every(isPlainFile) };
  return fingerprint;
}
