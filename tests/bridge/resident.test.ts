import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { command, group, ROOT, type Scratch, scratch } from "../support/scratch.ts";
import {
  bridged,
  type CallOptions,
  call,
  callShell,
  denied,
  eventually,
  install,
  isRunning,
  PASSED,
  REFUSES_RM,
  resident,
  residentPid,
  runDir,
  shellFields,
  startCall,
  writeHooks,
} from "./support.ts";

async function warm(lines?: Record<string, string>, host: "claude" | "gemini" = "claude") {
  const box = await bridged(host, lines);
  await callShell(box, host, "ls");
  return { box, pid: await resident(box) };
}

/** Points the launcher at a copy of the package, which a test may then change. */
function useCopy(box: Scratch) {
  const copy = box.path("~/copy");
  for (const part of ["package.json", "dist/runtime"]) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const launcher = "~/.hookrail/bridge/hookrail-bridge.sh";
  box.write(launcher, box.read(launcher).replace(ROOT, copy));
  return "~/copy/dist/runtime";
}

const NOTES_PARENT = "echo $PPID >> parents; sleep 0";
const filesUnder = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => join(dir, name));

test("serves calls, many at once too, and keeps nothing of them", async () => {
  const { box, pid } = await warm({ BeforeTool: `${NOTES_PARENT}; ${REFUSES_RM}` });
  box.write("parents", "");
  for (let round = 0; round < 8; round++) {
    const lines = ["ls", "rm -rf a", "pwd", "rm -rf é", "true", "rm -rf c", "id", "rm -rf d"];
    const replies = await Promise.all(lines.map((line) => callShell(box, "claude", line)));
    expect(replies.map(({ code }) => code)).toEqual([0, 2, 0, 2, 0, 2, 0, 2]);
  }
  expect(box.read("parents")).toBe(`${pid}\n`.repeat(64));
  expect(filesUnder(runDir(box)).filter((file) => file.endsWith(".request"))).toEqual([]);
});

test("can be reached by its owner alone", async () => {
  const { box } = await warm();
  const dir = box.path("~/.hookrail/bridge");
  for (const file of [dir, ...filesUnder(dir)]) expect(statSync(file).mode & 0o077, file).toBe(0);
});

test("gives hooks the environment of each caller", async () => {
  const { box } = await warm({ BeforeTool: 'printf "<%s>" "$COLOUR" >&2; exit 2' });
  for (const COLOUR of ["red", "a=b\n'é'", ""]) {
    expect((await callShell(box, "claude", "ls", { env: COLOUR ? { COLOUR } : {} })).stderr).toBe(`<${COLOUR}>`);
  }
});

test("carries a large event in and a large rewrite out", async () => {
  const rewrite = `node -e 'console.log(JSON.stringify({hookSpecificOutput:{tool_input:{description:"new"}}}))'`;
  const { box } = await warm({ BeforeTool: rewrite });
  const line = `echo ${"é€ \\".repeat(200_000)}`;
  const { stdout } = await callShell(box, "claude", line);
  expect(JSON.parse(stdout).hookSpecificOutput.updatedInput).toEqual({ command: line, description: "new" });
});

test("applies newly trusted hooks without a restart", async () => {
  const { box, pid } = await warm({ AfterTool: "true" });
  writeHooks(box, { BeforeTool: REFUSES_RM });
  expect(await callShell(box, "claude", "rm -rf x")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("trust"),
  });
  await box.trust();
  expect(await callShell(box, "claude", "rm -rf x")).toMatchObject(denied("no rm"));
  expect(residentPid(box)).toBe(pid);
});

test("waits for a hook that is slower than the client's patience with silence", async () => {
  const { box, pid } = await warm({
    BeforeTool: "if grep -q slow; then echo run >> runs; sleep 4; echo late >&2; exit 2; fi",
  });
  expect(await callShell(box, "claude", "slow")).toMatchObject(denied("late"));
  expect([box.read("runs"), residentPid(box)]).toEqual(["run\n", pid]);
});

test.each(["SIGKILL", "SIGSTOP"] as const)(
  "after %s the verdict is the same, and another takes over",
  async (signal) => {
    const { box, pid } = await warm({ BeforeTool: `echo run >> runs; ${REFUSES_RM}` });
    const before = await callShell(box, "claude", "rm -rf x");
    process.kill(pid, signal);
    onTestFinished(() => void (isRunning(pid) && process.kill(pid, "SIGKILL")));
    expect(await callShell(box, "claude", "rm -rf x")).toEqual(before);
    await resident(box, pid);
    if (signal === "SIGSTOP") process.kill(pid, "SIGCONT");
    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect(box.read("runs")).toBe("run\n".repeat(3));
    await eventually(() => expect(readdirSync(runDir(box))).toHaveLength(2));
  },
);

test("killed in the middle of a call, it still costs no deny", async () => {
  const { box, pid } = await warm({
    BeforeTool: `test -e armed && rm armed && touch started && sleep 30; ${REFUSES_RM}`,
  });
  box.write("armed", "");
  const answer = callShell(box, "claude", "rm -rf x");
  await eventually(() => expect(box.exists("started")).toBe(true));
  process.kill(pid, "SIGKILL");
  expect(await answer).toMatchObject(denied("no rm"));
});

test("gives way to another copy of hookrail, and to a new build of its own", async () => {
  const { box, pid } = await warm();
  const runtime = useCopy(box);
  expect(await callShell(box, "claude", "rm -rf x")).toMatchObject(denied("no rm"));
  const second = await resident(box, pid);
  utimesSync(box.path(`${runtime}/bridge-resident.cjs`), new Date(), new Date());
  expect(await callShell(box, "claude", "rm -rf x")).toMatchObject(denied("no rm"));
  await resident(box, second);
  await eventually(() => expect([pid, second].filter(isRunning)).toEqual([]));
});

test("ends a hook whose caller has gone", async () => {
  const { box } = await warm({ BeforeTool: "if grep -q wait; then echo $$ > pid; sleep 600; fi" });
  const { child } = startCall(box, "claude", "PreToolUse", shellFields("claude", "wait"));
  await eventually(() => expect(box.read("pid")).toMatch(/\d\n/));
  const hook = Number(box.read("pid"));
  child.kill("SIGKILL");
  await eventually(() => expect(isRunning(hook)).toBe(false));
});

test("goes when idle or uninstalled, and clears up", async () => {
  const { box, pid } = await warm();
  await box.cli(["uninstall", "claude"]);
  await eventually(() => expect(isRunning(pid)).toBe(false));
  const idle = spawn(process.execPath, [
    join(ROOT, "dist/runtime/bridge-resident.cjs"),
    join(runDir(box), "a@b"),
    "100",
  ]);
  expect(await once(idle, "exit")).toEqual([0, null]);
  expect(readdirSync(runDir(box))).toEqual([]);
});

test("at our deadline a tool call is refused and other events go on, cold or warm", async () => {
  const box = await bridged("gemini", { BeforeTool: "sleep 600", AfterAgent: "sleep 600" });
  expect(await callShell(box, "gemini", "ls", { seconds: 1 })).toMatchObject({ code: 2 });
  await call(box, "gemini", "AfterAgent", { prompt_response: "" }, { seconds: 3 });
  await resident(box);
  expect(await callShell(box, "gemini", "ls", { seconds: 1 })).toMatchObject(denied("would not wait"));
  const { stdout, code } = await call(box, "gemini", "AfterAgent", { prompt_response: "" }, { seconds: 1 });
  expect([code, Object.keys(JSON.parse(stdout))]).toEqual([0, ["systemMessage"]]);
});

test.each(["throw new Error('broken')", "for (;;);"])(
  "if the cold path does `%s`, a tool call is refused",
  async (program) => {
    const box = scratch();
    writeHooks(box, { SessionStart: "true" });
    await install(box, "gemini");
    box.write(`${useCopy(box)}/bridge.cjs`, program);
    expect(await callShell(box, "gemini", "ls", { seconds: 1 })).toMatchObject(denied("hookrail failed"));
    expect(await call(box, "gemini", "SessionStart", {}, { seconds: 1 })).toMatchObject({ code: 1 });
  },
);

test("without a folder for a resident, every call is cold", async () => {
  const box = await bridged("gemini");
  box.write("~/.hookrail/bridge/run", "in the way");
  expect(await callShell(box, "gemini", "rm -rf x")).toMatchObject(denied("no rm"));
  expect(await callShell(box, "gemini", "ls")).toEqual(PASSED);
});

describe("a new process and the resident agree", () => {
  async function expectBothDeny(box: Scratch, options: CallOptions) {
    expect(await callShell(box, "gemini", "rm -rf x", options)).toMatchObject(denied("no rm"));
    await resident(box);
    expect(await callShell(box, "gemini", "rm -rf x", options)).toMatchObject(denied("no rm"));
  }

  test("on the project, when the agent was started through a link into it", async () => {
    const box = await bridged("gemini");
    for (const file of [".git/HEAD", "packages/app/index.js"]) box.write(file, "");
    const cwd = box.path("~/app");
    symlinkSync(box.path("packages/app"), cwd);
    await expectBothDeny(box, { cwd, env: { PWD: cwd } });
  });

  test("on where a guard finds its packages", async () => {
    const box = scratch();
    box.write("~/lib/policy.js", "console.error('no rm'); process.exit(2);");
    writeHooks(box, { BeforeTool: `node -e "require('policy')"` });
    await box.trust();
    await install(box, "gemini");
    await expectBothDeny(box, { env: { NODE_PATH: box.path("~/lib") } });
  });

  test("on certificates, as a resident that lacks the caller's gives way", async () => {
    const { box, pid } = await warm();
    const env = { NODE_EXTRA_CA_CERTS: box.write("~/company.pem", rootCertificates[0]) };
    expect(await callShell(box, "claude", "rm -rf x", { env })).toMatchObject(denied("no rm"));
    const second = await resident(box, pid);
    expect(readFileSync(`/proc/${second}/environ`, "utf8")).toContain(env.NODE_EXTRA_CA_CERTS);
  });
});

test("a slow hook does not cost another its deny of a result", async () => {
  const box = scratch();
  const AfterTool = [group("*", command("exit 2"), command("sleep 600"))];
  box.write(".hookrail/settings.json", { hooks: { AfterTool } });
  await box.trust();
  await install(box, "claude");
  await callShell(box, "claude", "ls");
  await resident(box);
  const fields = { ...shellFields("claude", "ls"), tool_response: { stdout: "secret" } };
  const { stdout } = await call(box, "claude", "PostToolUse", fields, { seconds: 1 });
  expect(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout).toContain("withheld");
});

test("a resident that misses the deadline is not waited for", async () => {
  const box = await bridged("gemini", { BeforeTool: "if grep -q wait; then sleep 600; fi" });
  const program = `${useCopy(box)}/bridge-resident.cjs`;
  const neverLate = "AbortSignal.any = ([callerGone]) => callerGone;";
  box.write(program, `${neverLate}\n${box.read(program)}`);
  await callShell(box, "gemini", "ls");
  await resident(box);
  expect(await callShell(box, "gemini", "wait", { seconds: 1 })).toMatchObject({ code: 2 });
});
