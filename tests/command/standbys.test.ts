import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ROOT, scratch } from "../support/scratch.ts";
import { childrenOf, handlerIn, isAlive, standbysIn, until } from "./support.ts";

const LANGUAGES = [
  ["node g", (word: string) => `require("fs").writeFileSync("ran", ""); console.log("${word}")`],
  ["python3 g", (word: string) => `open("ran", "w"); print("${word}")`],
  ["bash g", (word: string) => `: > ran; echo ${word}`],
  ["sh g", (word: string) => `: > ran; echo ${word}`],
] as const;

function setUp() {
  const t = scratch();
  return { t, ...handlerIn(t, { standbys: true }) };
}

describe.each(LANGUAGES)("%s", (line, printing) => {
  test("nothing runs ahead, and a script edited meanwhile is the one that runs", async () => {
    const { t, prepare, run } = setUp();
    t.write("g", printing("old"));
    await prepare(line);
    expect(t.exists("ran")).toBe(false);
    t.write("g", printing("new"));
    expect(await run(line)).toMatchObject({ warm: true, stdout: "new\n" });
  });

  test("a script deleted meanwhile is missing", async () => {
    const { t, prepare, run } = setUp();
    t.write("g", printing("old"));
    await prepare(line);
    rmSync(t.path("g"));
    expect((await run(line)).failure.kind).toBe("missing-script");
  });

  test("a standby that was just killed costs no answer", async () => {
    const { t, prepare, run } = setUp();
    t.write("g", printing("hi"));
    process.kill(await prepare(line), "SIGKILL");
    expect(await run(line)).toMatchObject({ warm: false, stdout: "hi\n" });
  });

  test.each(["exit", "SIGKILL"])("it neither holds the host open nor outlives it (%s)", async (end) => {
    const { t, callOf } = setUp();
    t.write("g", printing("hi"));
    const program = `import { createHandler } from ${JSON.stringify(join(ROOT, "dist/lib/handlers/command/index.js"))};
      createHandler({ standbys: true }).prepare(${JSON.stringify(callOf(line))}); process.stdin.resume();`;
    const host = spawn(process.execPath, ["--input-type=module", "-e", program]);
    await until(() => childrenOf(Number(host.pid)).length === 2);
    const children = childrenOf(Number(host.pid));
    if (end === "exit") host.stdin.end();
    else host.kill("SIGKILL");
    await once(host, "exit");
    await until(() => !children.some(isAlive));
    expect(t.exists("ran")).toBe(false);
  });
});

describe("what a process inherits is as of the event", () => {
  test("the environment", async () => {
    const { prepare, run } = setUp();
    await prepare("echo $ID", { inherited: { ID: "a" } });
    expect(await run("echo $ID", { inherited: { ID: "b" } })).toMatchObject({ warm: false, stdout: "b\n" });
    expect(await run("echo $ID", { inherited: { ID: "a" } })).toMatchObject({ warm: true, stdout: "a\n" });
  });

  test("the umask", async () => {
    const { prepare, run } = setUp();
    await prepare("umask");
    const before = process.umask(0o071);
    onTestFinished(() => void process.umask(before));
    expect((await run("umask")).stdout).toBe("0071\n");
  });

  test("a folder that was made again", async () => {
    const { t, prepare, run } = setUp();
    await prepare("cat f");
    rmSync(t.project, { recursive: true });
    t.write("f", "new");
    expect((await run("cat f")).stdout).toBe("new");
  });

  test("an interpreter that appears earlier on PATH", async () => {
    const { t, prepare, run } = setUp();
    const inherited = { PATH: `${t.path("bin")}:${t.env.PATH}` };
    t.write("g.js", "console.log('real')");
    await prepare("node g.js", { inherited });
    t.write("bin/node", "#!/bin/sh\necho other");
    expect((await run("node g.js", { inherited })).stdout).toBe("other\n");
  });

  test("the shebang line and the right to execute", async () => {
    const { t, prepare, run, handler } = setUp();
    t.write("g", "#!/usr/bin/env node\n");
    t.write("h", "#!/bin/bash\nexit 0");
    await prepare("./g");
    await prepare("./h");
    t.write("g", "#!/bin/sh\necho sh");
    chmodSync(t.path("h"), 0o644);
    expect((await run("./g")).stdout).toBe("sh\n");
    expect((await run("./h")).code).toBe(126);
    await handler.close();
  });

  test.each(["package.json", "hooks/package.json"])("%s", async (file) => {
    const { t, prepare, run } = setUp();
    t.write(file, { type: "commonjs" });
    t.write("hooks/g.js", "console.log(typeof require)");
    await prepare("node hooks/g.js");
    t.write(file, { type: "module" });
    expect((await run("node hooks/g.js")).stdout).toBe("undefined\n");
  });

  test.each([
    ["lib/own.js", 'module.exports = "new"', true],
    ["node_modules/pkg/a.js", 'module.exports = "new"', true],
    ["node_modules/pkg/package.json", '{ "main": "b.js" }', false],
    ["lib/node_modules/pkg/index.js", 'module.exports = "new"', false],
  ])("a module: %s", async (file, content, warm) => {
    const { t, prepare, run } = setUp();
    t.write("g.js", 'console.log(require("./lib/own"))');
    t.write("lib/own.js", 'module.exports = require("pkg")');
    t.write("node_modules/pkg/package.json", { main: "a.js" });
    t.write("node_modules/pkg/a.js", 'module.exports = "old"');
    t.write("node_modules/pkg/b.js", 'module.exports = "new"');
    await prepare("node g.js");
    t.write(file, content);
    const outcome = await run("node g.js");
    expect(outcome.stdout).toBe("new\n");
    if (warm) expect(outcome.warm).toBe(true);
  });

  test.each([
    ["echo $SECONDS", ""],
    ["node g.js", "console.log(Math.floor(Math.max(process.uptime(), performance.now() / 1000)))"],
  ])("clocks leave out the wait: %s", async (line, source) => {
    const { t, prepare, run } = setUp();
    t.write("g.js", source);
    await prepare(line);
    await sleep(3000);
    expect(Number((await run(line)).stdout)).toBeLessThan(3);
  });
});

test.each([
  ["node g.js", { NODE_OPTIONS: "--require ./early.js" }],
  ["node -r ./early.js g.js", {}],
  ["python3 g.py", { PYTHONPATH: "site" }],
  ["node g.js", { PATH: "shims:/usr/bin:/bin" }],
])("preloads and shims do not run ahead: %s %j", async (line, inherited) => {
  const { t, prepare, run } = setUp();
  t.write("early.js", 'require("fs").writeFileSync("ran", "")');
  t.write("site/sitecustomize.py", 'open("ran", "w")');
  t.write("shims/node", "#!/bin/sh\n: > ran");
  for (const file of ["g.js", "g.py"]) t.write(file, "");
  await prepare(line, { inherited });
  expect(t.exists("ran")).toBe(false);
  expect((await run(line, { inherited })).code).toBe(0);
  expect(t.exists("ran")).toBe(true);
});

test.each([
  { env: { BASH_ENV: "early.sh" } },
  { inherited: { POSIXLY_CORRECT: "1" } },
  { inherited: { SHELLOPTS: "posix" } },
])("where bash would not stop at the gate, nothing is started: %j", async (options) => {
  const { t, handler, callOf } = setUp();
  t.write("early.sh", ": > ran");
  handler.prepare?.(callOf(": > ran", options));
  await sleep(300);
  expect([standbysIn(t.project), t.exists("ran")]).toEqual([[], false]);
});

test("descriptors are blocking until the script uses them as streams, as in a cold run", async () => {
  const { t, prepare, run } = setUp();
  const flags = `console.error([0, 1].map((fd) => /flags:.*/.exec(require("fs").readFileSync("/proc/self/fdinfo/" + fd, "utf8"))[0]));`;
  t.write("g.js", `${flags} process.stdin.read(); process.stdout; ${flags}`);
  const cold = await handlerIn(t).run("node g.js");
  await prepare("node g.js");
  expect(await run("node g.js")).toMatchObject({ warm: true, stderr: cold.stderr });
});

test("a timeout ends a standby's run, and counts from the event", async () => {
  const { t, prepare, run } = setUp();
  t.write("g.js", "for (;;);");
  const pid = await prepare("node g.js");
  expect(await run("node g.js", { timeoutMs: 200 })).toMatchObject({ warm: true, failure: { kind: "timeout" } });
  await until(() => !isAlive(pid));
});

test("a Node standby's background child is left alone, and does not hold up the answer", async () => {
  const { t, prepare, run } = setUp();
  const child = "until [ -e go ]; do sleep 0.05; done; echo late && : > survived";
  t.write(
    "g.js",
    `require("child_process").spawn("sh", ["-c", "${child}"], { stdio: "inherit" }).unref(); console.log("up")`,
  );
  const pid = await prepare("node g.js");
  expect(await run("node g.js")).toMatchObject({ warm: true, code: 0, stdout: "up\n" });
  await until(() => !isAlive(pid));
  t.write("go", "");
  await until(() => t.exists("survived"));
});

test("close leaves no process behind", async () => {
  const { t, callOf } = setUp();
  const program = `import { createHandler } from ${JSON.stringify(join(ROOT, "dist/lib/handlers/command/index.js"))};
    import { readFileSync } from "node:fs";
    const handler = createHandler({ standbys: true });
    await handler.run(${JSON.stringify(callOf("true"))});
    await new Promise((resolve) => setTimeout(resolve, 300));
    await handler.close();
    console.log(readFileSync(\`/proc/self/task/\${process.pid}/children\`, "utf8"));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { env: t.env, encoding: "utf8" })).toBe(
    "\n",
  );
});

test("a port is free again by the time the answer comes", async () => {
  const { t, prepare, run } = setUp();
  t.write("g.js", 'require("net").createServer().listen("lock").unref()');
  const pid = await prepare("node g.js");
  await run("node g.js");
  expect(isAlive(pid)).toBe(false);
});

test("every run of a burst is a fresh process with its own event, and none is left", async () => {
  const { t, run, handler } = setUp();
  t.write("g.js", 'console.log(process.pid, require("fs").readFileSync(0, "utf8"))');
  const pids = new Set<string>();
  for (let n = 0; n < 30; n++) {
    const [pid, event] = (await run("node g.js", { json: String(n) })).stdout.split(" ");
    expect(event).toBe(`${n}\n`);
    pids.add(pid);
  }
  expect(pids.size).toBe(30);
  await until(() => standbysIn(t.project).some((pid) => !pids.has(pid)));
  await handler.close();
  await until(() => standbysIn(t.project).length === 0);
});

test("however many hooks there are, standbys stay under 150 MB", async () => {
  const { t, handler, callOf } = setUp();
  t.write("g.mjs", 'import "node:crypto"; import "node:child_process"; import "node:https";');
  for (let n = 0; n < 40; n++) handler.prepare?.(callOf(`node g.mjs ${n}`));
  await until(() => standbysIn(t.project).length >= 5);
  await sleep(2000);
  const kilobytes = standbysIn(t.project).map((pid) =>
    Number(/Pss_Anon: +(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]),
  );
  expect(kilobytes.reduce((a, b) => a + b)).toBeLessThan(150_000);
});

test("an unused standby goes away", async () => {
  const { t, handler, callOf } = setUp();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  handler.prepare?.(callOf("true"));
  vi.advanceTimersByTime(1000);
  expect(standbysIn(t.project)).toHaveLength(1);
  vi.advanceTimersByTime(120_000);
  vi.useRealTimers();
  await until(() => standbysIn(t.project).length === 0);
});
