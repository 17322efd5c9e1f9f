import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { createHandler } from "../../../src/handlers/module/index.ts";
import { POOL_LIMITS } from "../../../src/handlers/module/pool.ts";
import { closedAfterTest, failure, handlerCall } from "../../support/handler-call.ts";
import { isAlive, processEnds, SLOW } from "../../support/process-ends.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

// Runs the code that the event carries, so that one module can misbehave in every way.
const OBEDIENT = `import fs from "node:fs";
import cp from "node:child_process";
const BeforeTool = ({ code }, { signal }) => new Function("fs", "cp", "signal", code)(fs, cp, signal);
export default { BeforeTool, AfterTool: BeforeTool };`;
const PID = "return process.pid";

function setUp(limits = {}) {
  const t = scratch();
  t.write("obedient.mjs", OBEDIENT);
  const handler = closedAfterTest(createHandler({ standbys: true }, { ...POOL_LIMITS, ...limits }));
  const callOf = (path: string, rest = {}) =>
    handlerCall({ type: "module", path, env: {} }, { projectDir: t.project, env: t.env, ...rest });
  const load = (path: string, rest = {}): Promise<any> => handler.run(callOf(path, rest));
  const run = (code: string, rest = {}) => load("obedient.mjs", { payload: { code }, ...rest });
  const pid = async (rest = {}): Promise<number> => (await run(PID, rest)).value;
  return { t, handler, callOf, load, run, pid };
}

describe("loading", () => {
  const TYPED = `import { defineHook } from "hookrail/hook";
    import { word } from "./word.js";
    enum Level { High = "deny" }
    export default defineHook({ BeforeTool: ({ tool_name }): any => ({ decision: Level.High, reason: word + tool_name }) });`;

  test.each([{}, { type: "module" }])(
    "TypeScript, in a package %j that has not installed hookrail",
    async (manifest) => {
      const { t, load } = setUp();
      t.write("package.json", manifest);
      t.write("guard.ts", `\uFEFF${TYPED.replaceAll("\n", "\r\n")}`);
      t.write("word.ts", 'export const word: string = "no ";');
      expect((await load("guard.ts")).value).toEqual({ decision: "deny", reason: "no run_shell_command" });
      t.write("word.ts", 'export const word: string = "never ";');
      expect((await load("guard.ts")).value.reason).toBe("never run_shell_command");
    },
  );

  test.each([
    [
      "a #1.mjs",
      'import { defineHook } from "hookrail/hook"; await 0; export default defineHook({ BeforeTool: () => 1 });',
    ],
    ["a.cjs", 'module.exports = require("hookrail/hook").defineHook({ BeforeTool: () => 1 });'],
    ["a.cts", 'import { defineHook } from "hookrail/hook"; export default defineHook({ BeforeTool: (): any => 1 });'],
    ["a.mts", "export function BeforeTool(): number { return 1; }"],
  ])("%s", async (name, source) => {
    const { t, load } = setUp();
    t.write(name, source);
    expect(await load(name)).toMatchObject({ kind: "returned", value: 1 });
  });

  test("a user's module is found beside the settings, or in the home", async () => {
    const { t, load } = setUp();
    t.write("~/.hookrail/g.mjs", "export const BeforeTool = () => process.cwd();");
    const hook = { scope: "user", fromProject: false, file: t.path("~/.hookrail/settings.json") };
    for (const path of ["g.mjs", "~/.hookrail/g.mjs"]) expect((await load(path, { hook })).value).toBe(t.project);
  });

  test.each(["ts", "mts"])(
    "a user's .%s module follows its own tsconfig.json, never the project's",
    async (extension) => {
      const { t, load } = setUp();
      for (const [folder, word] of [
        ["", "project"],
        ["~/.hookrail/", "user"],
      ]) {
        t.write(`${folder}tsconfig.json`, { compilerOptions: { paths: { word: ["./word.cjs"] } } });
        t.write(`${folder}word.cjs`, `exports.word = "${word}";`);
      }
      const path = t.write(
        `~/.hookrail/g.${extension}`,
        'import { word } from "word"; export const BeforeTool = () => [word, process.cwd()];',
      );
      expect((await load(path, { hook: { fromProject: false } })).value).toEqual(["user", t.project]);
    },
  );

  test("each way to get it wrong has its own message", async () => {
    const { t, load } = setUp();
    t.write("broken.ts", "export default {{");
    t.write("needy.mjs", 'import "no-such-package";');
    t.write("other.mjs", "export default { PreToolUse() {} };");
    expect(await load("none.ts")).toMatchObject(failure("missing-script", /none\.ts/));
    expect(await load("broken.ts")).toMatchObject(failure("error", /could not be loaded.*broken\.ts:1/));
    expect(await load("needy.mjs")).toMatchObject(failure("error", /no-such-package/));
    expect(await load("other.mjs")).toMatchObject(failure("error", /no handler for BeforeTool, only for PreToolUse/));
    expect(await load("obedient.mjs", { env: { A: "\0" } })).toMatchObject(failure("not-started", /could not start/));
  });

  test("a module that loads more slowly than its timeout answers a later call", async () => {
    const { t, load } = setUp();
    t.write("slow.mjs", "await new Promise((go) => setTimeout(go, 600)); export const BeforeTool = () => 1;");
    const call = () => load("slow.mjs", { hook: { timeoutMs: 300 } });
    expect(await call()).toMatchObject(failure("timeout", /300 ms/));
    await expect.poll(call, SLOW).toMatchObject({ value: 1 });
  });

  test("prepare loads it ahead", async () => {
    const { t, handler, callOf, load } = setUp();
    t.write("g.mjs", 'import fs from "node:fs"; fs.appendFileSync("loads", "x"); export const BeforeTool = () => 1;');
    handler.prepare?.(callOf("g.mjs"));
    await expect.poll(() => t.exists("loads"), SLOW).toBe(true);
    await load("g.mjs");
    expect(t.read("loads")).toBe("x");
  });

  test("a project's file that changes between the call and the load is not run", async () => {
    const { t, run } = setUp();
    const outcome = run(PID);
    t.write("obedient.mjs", 'import fs from "node:fs"; fs.writeFileSync("ran", "");');
    expect(await outcome).toMatchObject(failure("not-started", /changed/));
    expect(t.exists("ran")).toBe(false);
  });
});

describe("answers", () => {
  test("nothing that it prints can corrupt one", async () => {
    const outcome = await setUp().run(`console.log('{"kind":"returned","value":0}'); console.error("é");
      fs.writeSync(1, "raw"); fs.writeSync(2, "raw"); cp.execSync("echo child", { stdio: "inherit" }); return 1;`);
    expect(outcome).toMatchObject({ value: 1, log: '{"kind":"returned","value":0}\né\n' });
  });

  test("a flood of printing is cut, and a large event arrives whole", async () => {
    const { run } = setUp();
    const { log } = await run('for (let i = 0; i < 1e5; i++) console.log("x".repeat(200));');
    expect(log).toHaveLength(64 * 1024);
    expect((await run(`return "${"中\u2028".repeat(1e6)}"`)).value).toBe("中\u2028".repeat(1e6));
  });

  test("one that cannot be sent is a failure, unless it denies", async () => {
    const { run } = setUp();
    expect(await run("return { n: 1n }")).toMatchObject(failure("bad-output", /not JSON/));
    expect(await run('return "x".repeat(17e6)')).toMatchObject(failure("too-much-output", /16 MiB/));
    expect((await run('return { decision: "deny", reason: "r", n: 1n }')).value).toEqual({
      decision: "deny",
      reason: "r",
    });
  });
});

describe("workers", () => {
  test("one serves every event and session, each call with its own variables", async () => {
    const { t, run, pid } = setUp({ patienceMs: 60_000 });
    const first = await pid({ env: { ...t.env, ONLY_FIRST: "1" } });
    const ids = Array.from({ length: 200 }, (_, id) => String(id));
    const code = 'return [process.pid, process.env.SESSION, "ONLY_FIRST" in process.env]';
    const hook = { event: "AfterTool", line: 9 };
    const outcomes = await Promise.all(
      ids.map((SESSION) => run(code, { hook, fingerprint: "other", env: { SESSION } })),
    );
    expect(outcomes.map(({ value }) => value)).toEqual(ids.map((id) => [first, id, false]));
    expect(await pid({ hook: { allowedEnvVars: ["TOKEN"] } })).not.toBe(first);
  });

  test("it outlasts a throw, and is replaced when the fingerprint changes", async () => {
    const { run, pid } = setUp();
    const first = await pid();
    expect(await run('throw new Error("oops")')).toMatchObject(failure("error", /^threw: oops$/));
    expect(await pid()).toBe(first);
    expect(await pid({ fingerprint: "second" })).not.toBe(first);
    await processEnds(first);
  });

  test.each([
    ["process.exit(0)", failure("exit-code", /code 0/)],
    ['process.kill(process.pid, "SIGKILL")', failure("killed", /SIGKILL/)],
    ['Promise.reject(new Error("stray")); return new Promise(() => {})', failure("error", /crashed: stray/)],
    ['fs.writeSync(3, "noise\\n")', failure("bad-output", /descriptor 3/)],
    ["return new Promise(() => {})", failure("timeout", /1500 ms/)],
    ['console.log("before"); for (;;);', { ...failure("timeout", /1500 ms/), stderr: "before\n" }],
  ])("it is replaced after %s", async (code, expected) => {
    const { run, pid } = setUp();
    const first = await pid();
    expect(await run(code, { hook: { timeoutMs: 1500 } })).toMatchObject(expected);
    expect(await run("return 1")).toMatchObject({ value: 1 });
    await processEnds(first);
  });

  test("one that dies while idle costs no answer", async () => {
    const { run, pid } = setUp();
    process.kill(await pid(), "SIGKILL");
    expect(await run("return 1")).toMatchObject({ value: 1 });
  });

  test.each([
    ['return { decision: "deny" }', { kind: "returned", value: { decision: "deny" } }],
    ['console.log("说"); return "长".repeat(99_999)', { value: "长".repeat(99_999), log: "说\n" }],
    ["return new Promise((go) => setTimeout(go, 20, 1))", { value: 1 }],
    ['process.kill(process.pid, "SIGKILL")', failure("killed", /SIGKILL/)],
    ['fs.writeSync(3, "noise\\n")', failure("bad-output", /descriptor 3/)],
  ])("a call that was expected ends as any other: %s", async (code, expected) => {
    const { handler, callOf } = setUp();
    const first = callOf("obedient.mjs", { payload: { code: PID } });
    const expectedCall = async (code: string, before = () => {}) => {
      await sleep(20);
      before();
      handler.expect?.(first.hook);
      return handler.run({ ...first, json: JSON.stringify({ code }) });
    };
    await handler.run(first);
    expect(await expectedCall(code)).toMatchObject(expected);
    const { value: pid }: any = await handler.run(first);
    expect(await expectedCall("return 2", () => process.kill(pid, "SIGKILL"))).toMatchObject({ value: 2 });
  });

  test("a call that hangs holds up no other, and abort reaches its signal", async () => {
    const { t, run } = setUp();
    const controller = new AbortController();
    const waits =
      'signal.onabort = () => fs.writeFileSync("told", ""); fs.writeFileSync("waits", ""); return new Promise(() => {})';
    const hung = ["for (;;);", waits].map((code) => run(code, { signal: controller.signal }));
    expect((await run('return { decision: "deny" }')).value).toEqual({ decision: "deny" });
    await expect.poll(() => t.exists("waits"), SLOW).toBe(true);
    controller.abort();
    for (const outcome of hung) expect(await outcome).toMatchObject(failure("aborted", /aborted/));
    await expect.poll(() => t.exists("told"), SLOW).toBe(true);
  });

  test("their number is bounded, and waiting for one is not charged to the hook", async () => {
    const { run, pid } = setUp({ perModule: 2, patienceMs: 1 });
    await pid();
    const code = "return new Promise((go) => setTimeout(go, 500, process.pid))";
    const outcomes = await Promise.all(Array.from({ length: 16 }, () => run(code, { hook: { timeoutMs: 3000 } })));
    expect(new Set(outcomes.map(({ value }) => value)).size).toBe(2);
    expect(outcomes.at(-1)).toMatchObject({ kind: "returned" });
    expect(outcomes.at(-1).queuedMs).toBeGreaterThan(3000);
  });

  test("an idle one makes room for another module, or expires", async () => {
    const crowded = setUp({ total: 1 });
    const first = await crowded.pid();
    await crowded.pid({ hook: { allowedEnvVars: ["A"] } });
    await processEnds(first);
    await processEnds(await setUp({ idleMs: 200 }).pid());
  });

  test("close ends busy workers and waiting calls, and lets an idle one finish its writes", async () => {
    const { t, handler, run, pid } = setUp({ perModule: 1 });
    await run('setInterval(() => {}, 9); process.on("exit", () => fs.writeFileSync("left", ""))', {
      hook: { paths: { A: "" } },
    });
    const busy = await pid();
    const calls = [run("for (;;);"), run(PID)];
    await handler.close();
    for (const call of calls) expect(await call).toMatchObject(failure("aborted", /aborted/));
    expect([isAlive(busy), t.exists("left")]).toEqual([false, true]);
  });

  test.each([
    ["ends without closing", ""],
    ["is killed during a hang", 'run("for (;;);"); setTimeout(() => process.kill(process.pid, "SIGKILL"), 200);'],
  ])("none outlives a host that %s", async (_name, ending) => {
    const { t, callOf } = setUp();
    const host = t.write(
      "host.mjs",
      `import { createHandler } from ${JSON.stringify(join(ROOT, "dist/lib/handlers/module/index.js"))};
      const handler = createHandler({ standbys: true });
      const run = (code) => handler.run({ ...${JSON.stringify(callOf("obedient.mjs"))}, json: JSON.stringify({ code }) });
      console.log((await run("setInterval(() => {}, 9); ${PID}")).value);
      ${ending}`,
    );
    const { stdout } = await promisify(execFile)(process.execPath, [host]).catch((error) => error);
    expect(Number(stdout)).toBeGreaterThan(0);
    await processEnds(Number(stdout));
  });
});
