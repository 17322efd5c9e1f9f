import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { configure, quiet } from "../support/hooks.ts";
import { BIN, command, type Scratch, scratch } from "../support/scratch.ts";

const statuses = async (t: Scratch, options = {}) =>
  (await t.load(options)).inspect().hooks.map(({ status }) => status);
const many = (count: number) => Array.from({ length: count }, (_, index) => quiet(`hook-${index}`));
const storeOf = (t: Scratch) => join(t.path("~/.hookrail/trust"), readdirSync(t.path("~/.hookrail/trust"))[0] ?? "");

test("twenty processes that write at once lose nothing", async () => {
  const t = scratch();
  configure(t, "hookrail", { SessionStart: many(20) });
  const results = await Promise.all([
    t.cli(["trust-folder"]),
    ...many(20).map(({ name }: any) => t.cli(["trust", name])),
  ]);
  expect(results.map(({ code }) => code)).toEqual(Array(21).fill(0));
  expect(await statuses(t)).toEqual(Array(20).fill("active"));
});

test("a writer that is killed leaves earlier trust whole, and only whole records", async () => {
  const t = scratch();
  configure(t, "hookrail", { SessionStart: many(1) });
  await t.trust();
  configure(t, "hookrail", { SessionStart: many(3000) });
  const writer = spawn(process.execPath, [BIN, "trust-project"], { cwd: t.project, env: t.env, stdio: "ignore" });
  const exited = once(writer, "exit");
  await vi.waitUntil(() => readdirSync(storeOf(t)).length > 10, { timeout: 40_000, interval: 1 });
  writer.kill("SIGKILL");
  await exited;
  for (const name of readdirSync(storeOf(t)).filter((file) => file.endsWith(".json"))) {
    expect(JSON.parse(readFileSync(join(storeOf(t), name), "utf8")).version).toBe(1);
  }
  expect((await statuses(t))[0]).toBe("active");
  await t.trust();
  expect(new Set(await statuses(t))).toEqual(new Set(["active"]));
});

test("a folder that only claims to be a worktree gets none of the repository's trust", async () => {
  const t = scratch();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test", ...args], {
      cwd: t.project,
      env: t.env,
      stdio: "ignore",
    });
  configure(t, "hookrail", { SessionStart: quiet("a") });
  await t.trust();
  const [worktree, impostor] = [join(t.root, "worktree"), join(t.root, "impostor")];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Add"], ["worktree", "add", worktree]]) git(...args);
  cpSync(worktree, impostor, { recursive: true });
  expect([await statuses(t, { projectDir: worktree }), await statuses(t, { projectDir: impostor })]).toEqual([
    ["active"],
    ["untrusted"],
  ]);
});

// Users' stored trust is keyed by these. If this fails, every user would be asked again: add a migration instead.
test("fingerprints and record names are stable", async () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: { matcher: "shell", hooks: [command("sh guard.sh")] } });
  t.write("guard.sh", "exit 2\n");
  await t.trust();
  expect(readdirSync(storeOf(t)).sort()).toMatchInlineSnapshot(`
    [
      "folder.json",
      "hook-9bc82d6461c489884dfc230c30e48247.json",
      "last-options-0f0cf0e9a0333fe41f7e713e696027a9.json",
      "options-387a8d2e237ac7412f1de9d771868f20.json",
    ]
  `);
});

test("a state folder that cannot be written gives a clear error", async () => {
  const t = scratch();
  const { code, stderr } = await t.cli(["trust-folder"], {
    env: { HOOKRAIL_HOME: join(t.write("file", ""), "state") },
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Cannot change the trust store.*HOOKRAIL_HOME/)]);
});
