import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { call } from "../support/model.ts";
import { command, group, ROOT } from "../support/scratch.ts";
import { project } from "./support.ts";

const example = (t: { project: string; env: NodeJS.ProcessEnv }, file: string, ...args: string[]) =>
  promisify(execFile)(process.execPath, [join(ROOT, "examples", file), ...args], { cwd: t.project, env: t.env });

test("the demo shows five dialects at work, says that its model is scripted, and leaves the home alone", async () => {
  const t = await project();
  const { stdout, stderr } = await example(t, "demo/demo.mjs");
  expect(stdout).toMatch(
    /scripted.*Gemini CLI.*adds context.*Codely.*denies.*Qwen Code.*back.*Claude Code.*rewrites.*DotCraft/s,
  );
  expect(stdout).toContain("On disk afterwards: data/products.csv, docs/notes.md, audit.log\n");
  expect([stderr, readdirSync(t.home)]).toEqual(["", []]);
});

test("the ten-line agent obeys the project's hooks", async () => {
  const t = await project(call("list_directory", { dir_path: "." }), "I could not look.");
  await t.own({ BeforeTool: [group("list_directory", command("echo no peeking >&2; exit 2"))] });
  expect((await example(t, "ai-sdk/agent.mjs", "Look around")).stdout).toBe("I could not look.");
  expect(t.model.results()).toEqual([expect.stringMatching(/no peeking/)]);
});
