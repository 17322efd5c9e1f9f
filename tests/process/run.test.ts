import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAX_OUTPUT_BYTES } from "../../src/core/limits.ts";
import { runProcess } from "../../src/process/run.ts";
import { SLOTS } from "../../src/process/slots.ts";
import { childrenOf, isAlive, until } from "../command/support.ts";
import { ROOT, type Scratch, scratch } from "../support/scratch.ts";

const sh = (t: Scratch, line: string, options = {}) =>
  runProcess({
    program: "bash",
    args: ["--norc", "-c", line],
    cwd: t.project,
    env: t.env,
    timeoutMs: 30_000,
    ...options,
  });
const STUBBORN = "trap '' TERM; sleep 60 & echo $! > p; mv p pid; wait";
const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`;

test("large text crosses both ways whole, whatever the chunks cut through", async () => {
  const stdin = "汉字🙂".repeat(300_000);
  const result = await sh(scratch(), "cat; echo oops >&2; exit 3", { stdin });
  expect(result).toMatchObject({ kind: "exited", code: 3, stderr: "oops\n" });
  expect(result.stdout === stdin).toBe(true);
});

test("a process need not read its input", async () => {
  expect(await sh(scratch(), "echo hi", { stdin: "x".repeat(5e6) })).toMatchObject({ code: 0, stdout: "hi\n" });
});

test("a program that cannot start is a result, not a throw", async () => {
  const t = scratch();
  expect(await sh(t, "", { program: "no-such-program" })).toMatchObject({
    kind: "not-started",
    error: { code: "ENOENT" },
  });
  expect(await sh(t, "a\0b")).toMatchObject({ kind: "not-started" });
});

test("output survives a signal", async () => {
  expect(await sh(scratch(), "echo no; kill -KILL $$")).toMatchObject({ signal: "SIGKILL", stdout: "no\n" });
});

test("output may reach the cap, but not pass it", async () => {
  const t = scratch();
  expect((await sh(t, `head -c ${MAX_OUTPUT_BYTES} /dev/zero`)).kind).toBe("exited");
  expect((await sh(t, `head -c ${MAX_OUTPUT_BYTES + 1} /dev/zero`)).kind).toBe("too-much-output");
  expect((await sh(t, "yes >&2")).kind).toBe("too-much-output");
});

test("a timeout keeps the output and ends the group, even if it ignores TERM", async () => {
  const t = scratch();
  expect(await sh(t, `echo early; ${STUBBORN}`, { timeoutMs: 2000 })).toMatchObject({
    kind: "timed-out",
    stdout: "early\n",
  });
  await until(() => !isAlive(t.read("pid").trim()));
});

test("an abort sends TERM first", async () => {
  const [t, controller] = [scratch(), new AbortController()];
  const line = "trap 'echo bye; : > cleaned; exit' TERM; : > up; sleep 60 & wait";
  const running = sh(t, line, { signal: controller.signal });
  await until(() => t.exists("up"));
  controller.abort();
  expect((await running).kind).toBe("aborted");
  await until(() => t.exists("cleaned"));
});

test("an answer that came in time counts, though the host was too busy to see it", async () => {
  const t = scratch();
  const running = sh(t, "echo $$ > p; mv p pid; exit 2", { timeoutMs: 1 });
  while (!t.exists("pid") || isAlive(t.read("pid").trim()));
  expect(await running).toMatchObject({ kind: "exited", code: 2 });
});

test("no output is lost while a background child keeps the pipes", async () => {
  const t = scratch();
  const results = await Promise.all(Array.from({ length: 20 }, () => sh(t, "sleep 2 & head -c 300000 /dev/zero")));
  expect(results.map(({ stdout }) => stdout.length)).toEqual(Array(20).fill(300_000));
});

describe("slots", () => {
  test("more processes than slots can wait for one another", async () => {
    const [t, count] = [scratch(), SLOTS + 3];
    const lines = [...Array(count).fill(waitFor("last")), ": > last"];
    const results = await Promise.all(lines.map((line) => sh(t, line)));
    expect(results.map(({ kind }) => kind)).toEqual(lines.map(() => "exited"));
  });

  test("time in the queue is not charged, and an abort leaves the queue", async () => {
    const [t, controller] = [scratch(), new AbortController()];
    const blockers = Array.from({ length: SLOTS + 20 }, () => sh(t, "sleep 4"));
    const [late, leaving] = [sh(t, "true", { timeoutMs: 2000 }), sh(t, ": > ran", { signal: controller.signal })];
    controller.abort();
    expect((await leaving).kind).toBe("aborted");
    expect((await late).kind).toBe("exited");
    expect((await late).queuedMs).toBeGreaterThan(2000);
    await Promise.all(blockers);
    expect(t.exists("ran")).toBe(false);
  });
});

describe("when the host goes", () => {
  function host(t: Scratch, line: string) {
    const program = `import { runProcess } from ${JSON.stringify(join(ROOT, "dist/lib/process/run.js"))};
      await runProcess({ program: "sh", args: ["-c", process.argv[1]], cwd: ".", env: process.env, timeoutMs: 60000 });`;
    return spawn(process.execPath, ["--input-type=module", "-e", program, line], { cwd: t.project, env: t.env });
  }

  test.each(["SIGTERM", "SIGINT", "SIGKILL"] as const)("%s kills it as usual, and nothing is left", async (signal) => {
    const t = scratch();
    const child = host(t, `cat; ${STUBBORN}`);
    await until(() => t.exists("pid"));
    const family = [...childrenOf(Number(child.pid)), t.read("pid").trim()];
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await until(() => !family.some(isAlive));
  });

  test("a finished hook's background child lives on, and may still print", async () => {
    const t = scratch();
    const child = host(t, `(${waitFor("go")}; echo a; echo b >&2; sleep 0.2; echo c && : > survived) &`);
    expect(await once(child, "exit")).toEqual([0, null]);
    t.write("go", "");
    await until(() => t.exists("survived"));
  });
});
