// First guesses for a recipe's options. They are written into its file, where the user can see and change them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { asObject } from "../../core/json.ts";
import { readManifest } from "../../trust/covered-files.ts";

const hasAny = (dir: string, ...names: string[]): boolean => names.some((name) => existsSync(join(dir, name)));

export function detectFormatters(dir: string): Record<string, string[]> {
  const manifest = readManifest(join(dir, "package.json"));
  const packages = { ...asObject(manifest?.dependencies), ...asObject(manifest?.devDependencies) };
  const candidates: [found: boolean, pattern: string, command: string][] = [
    [
      "@biomejs/biome" in packages,
      "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,json,jsonc,css}",
      "biome format --write --no-errors-on-unmatched",
    ],
    [
      "prettier" in packages,
      "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,json,css,scss,html,vue,md,yml,yaml}",
      "prettier --write",
    ],
    [hasAny(dir, "ruff.toml", ".ruff.toml", ".ruff_cache"), "*.py", "ruff format --force-exclude"],
    [hasAny(dir, "go.mod"), "*.go", "gofmt -w"],
  ];
  return Object.fromEntries(
    candidates.flatMap(([found, pattern, command]) => (found ? [[pattern, command.split(" ")]] : [])),
  );
}

export function detectTestCommand(dir: string): string[] | undefined {
  const script = asObject(readManifest(join(dir, "package.json"))?.scripts)?.test;
  // `npm init` leaves a script that always fails.
  const hasScript = typeof script === "string" && !script.includes("no test specified");
  const candidates: [found: boolean, command: string][] = [
    [hasScript && hasAny(dir, "pnpm-lock.yaml"), "pnpm test"],
    [hasScript && hasAny(dir, "yarn.lock"), "yarn test"],
    [hasScript && hasAny(dir, "bun.lock", "bun.lockb"), "bun run test"],
    [hasScript, "npm test"],
    [hasAny(dir, "Cargo.toml"), "cargo test"],
    [hasAny(dir, "go.mod"), "go test ./..."],
    [hasAny(dir, "uv.lock"), "uv run pytest"],
    [hasAny(dir, "pytest.ini", "conftest.py", "pyproject.toml"), "pytest"],
  ];
  return candidates.find(([found]) => found)?.[1].split(" ");
}
