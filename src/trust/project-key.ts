import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { statOf } from "../core/files.ts";

const pathIn = (file: string): string =>
  realpathSync.native(
    resolve(
      dirname(file),
      readFileSync(file, "utf8")
        .replace(/^gitdir:/, "")
        .trim(),
    ),
  );

/** The repository that a linked worktree belongs to. Any folder can claim one, so the repository must point back. */
function mainCheckoutOf(gitFile: string): string | undefined {
  try {
    const gitDir = pathIn(gitFile);
    const commonDir = pathIn(join(gitDir, "commondir"));
    if (pathIn(join(gitDir, "gitdir")) !== gitFile || dirname(gitDir) !== join(commonDir, "worktrees"))
      return undefined;
    return basename(commonDir) === ".git" ? dirname(commonDir) : commonDir;
  } catch {
    // A submodule, or a worktree whose repository is gone, stands for itself.
    return undefined;
  }
}

/** The path under which a project's trust is kept. The worktrees of one repository share it. */
export function trustedPathOf(projectDir: string): string {
  for (let dir = projectDir; ; dir = dirname(dir)) {
    const git = statOf(join(dir, ".git"));
    if (git) return join((git.isFile() && mainCheckoutOf(join(dir, ".git"))) || dir, relative(dir, projectDir));
    if (dirname(dir) === dir) return projectDir;
  }
}
