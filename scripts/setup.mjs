// Installs a package's dependencies when its lockfile has changed. For the main package, it then builds.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";

const subpackage = process.argv[2];
const dir = join(import.meta.dirname, "..", subpackage ?? ".");
const installed = join(dir, "node_modules/.package-lock.json");

if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(join(dir, "package-lock.json")).mtimeMs) {
  execSync(
    "npm ci --global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error",
    {
      cwd: dir,
      stdio: "inherit",
    },
  );
}
if (!subpackage) await import("./build.mjs");
