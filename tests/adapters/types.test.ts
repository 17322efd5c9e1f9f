import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../support/scratch.ts";

test("a host on either version keeps the SDK's own types", () => {
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  const args = ["node_modules/typescript/bin/tsc", ...flags, "tests/adapters/typed-host.ts"];
  expect(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});
