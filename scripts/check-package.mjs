// Installs the package outside the checkout, from a tarball and from a git URL of HEAD, and uses it as a newcomer would.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "..");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hookrail-package-")));
const tool = (name) => join(root, "node_modules/.bin", name);
const run = (program, args, options) =>
  execFileSync(program, args, { stdio: ["ignore", "ignore", "inherit"], ...options });

function check(label, source) {
  const [cwd, home] = [join(scratch, label), join(scratch, `${label}-home`)];
  cpSync(join(root, "tests/consumer"), cwd, { recursive: true });
  mkdirSync(home);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module", "private": true }');
  run(
    "npm",
    ["install", "--no-audit", "--no-fund", "--loglevel=error", source, "@types/node@20", "@types/json-schema"],
    { cwd },
  );

  const options = { cwd, env: { PATH: process.env.PATH, HOME: home, HOOKRAIL_SYSTEM_DIR: home } };
  const cli = join(cwd, "node_modules/.bin/hookrail");
  for (const args of [["add", "dangerous-commands"], ["trust-project"], ["check"]]) run(cli, args, options);
  const fire = (command) => {
    const input = JSON.stringify({ tool_name: "Bash", tool_input: { command } });
    return spawnSync(cli, ["fire", "BeforeTool"], { ...options, input }).status;
  };
  assert.deepEqual(["ls", "npm publish", "rm -rf /"].map(fire), [0, 2, 2]);
  run(process.execPath, ["use-library.mjs"], options);
  run(tool("tsc"), ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "use-types.ts"], {
    cwd,
    stdio: "inherit",
  });
  console.log(`From ${label}: the CLI, a recipe, the library, standbys and the types work.`);
}

try {
  run("npm", ["pack", "--loglevel=error", "--pack-destination", scratch], { cwd: root });
  const tarball = join(scratch, readdirSync(scratch)[0]);
  run(tool("publint"), ["--strict", tarball], { stdio: "inherit" });
  check("tarball", tarball);
  check(
    "git",
    `git+${pathToFileURL(root)}#${execFileSync("git", ["rev-parse", "HEAD"], { cwd: root, encoding: "utf8" }).trim()}`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
