import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { onFullDisk } from "../support/full-disk.ts";
import { BIN, type Scratch, scratch } from "../support/scratch.ts";
import { install } from "./support.ts";

const CLAUDE = ".claude/settings.json";

async function expectRefusal(box: Scratch, args: string[], why: string) {
  expect(await box.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
}

test.each([CLAUDE, ".claude"])("no agent is installed while %s is read-only", async (locked) => {
  const box = scratch();
  box.write(CLAUDE, "{}");
  chmodSync(box.path(locked), 0o555);
  await expectRefusal(box, ["install", "gemini", "claude"], `${locked} is read-only`);
  expect(await install(box, "claude", "--dry-run")).toContain("would be installed");
  chmodSync(box.path(locked), 0o755);
  expect([box.read(CLAUDE), existsSync(box.path(".gemini"))]).toEqual(["{}", false]);
});

test("a link to nothing is not replaced, and a folder in the file's place is named", async () => {
  const box = scratch();
  mkdirSync(box.path(".claude"));
  symlinkSync(box.path("~/dotfiles/claude.json"), box.path(CLAUDE));
  await expectRefusal(box, ["install", "claude"], "is a link to something that does not exist");
  expect(lstatSync(box.path(CLAUDE)).isSymbolicLink()).toBe(true);
  mkdirSync(box.path(".qwen/settings.json"), { recursive: true });
  await expectRefusal(box, ["install", "qwen"], "settings.json is not a regular file");
});

test("of two agents that share a file, neither takes out the other's entries", async () => {
  const box = scratch();
  box.write(CLAUDE, "{}");
  symlinkSync(box.path(".claude"), box.path(".qwen"));
  await expectRefusal(box, ["install", "claude", "qwen"], "is the same file as");
  await install(box, "claude");
  const installed = box.read(CLAUDE);
  for (const verb of ["install", "uninstall"]) await expectRefusal(box, [verb, "qwen"], "is the same file as");
  expect(await install(box, "claude")).toContain("already installed");
  expect(box.read(CLAUDE)).toBe(installed);
});

test("a project linked to the user's settings cannot take out the user's entries", async () => {
  const box = scratch();
  await install(box, "claude", "--user");
  symlinkSync(box.path("~/.claude"), box.path(".claude"));
  await expectRefusal(box, ["uninstall", "claude"], "is the same file as");
  expect(box.read(`~/${CLAUDE}`)).toContain("hookrail-bridge");
});

test("a disk that fills up in the middle of a write leaves the settings as they were", () => {
  const box = scratch();
  const settings = JSON.stringify({ note: "word ".repeat(20_000) });
  box.write(CLAUDE, settings);
  const { status, stderr } = onFullDisk(box, 32, [BIN, "install", "claude"]);
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^[^\n]*settings\.json[^\n]*EFBIG[^\n]*\n$/),
  });
  expect([readdirSync(box.path(".claude")), box.read(CLAUDE)]).toEqual([["settings.json"], settings]);
});
