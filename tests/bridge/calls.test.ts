import { spawnSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, command, group, prints, type Scratch, scratch } from "../support/scratch.ts";
import { writeGuards } from "./guards.ts";
import {
  bridged,
  call,
  callShell,
  denied,
  HOST_NAMES,
  install,
  installedCommands,
  PASSED,
  payloadOf,
  REFUSES_RM,
  resident,
  shellFields,
  writeHooks,
} from "./support.ts";

test.each(HOST_NAMES)(
  "in %s every other dialect's guard holds, cold and warm, and its own is left to it",
  async (host) => {
    const box = scratch({ projectName: "it's a $project" });
    const others = writeGuards(box).filter((name) => name.split("-")[0] !== host.split("-")[0]);
    await box.trust();
    await install(box, host);
    expect(await callShell(box, host, "ls")).toEqual(PASSED);
    expect(box.read("runs").trim().split("\n").sort()).toEqual([...others].sort());
    const cold = await callShell(box, host, `stop-${others[0]}`);
    await resident(box);
    expect(await callShell(box, host, `stop-${others[0]}`)).toEqual(cold);
    for (const name of others)
      expect(await callShell(box, host, `stop-${name}`)).toMatchObject(denied(`${name} says no`));
    expect(await callShell(box, host, "ls")).toEqual(PASSED);
  },
);

describe("Codely and DotCraft, on their documented payloads", () => {
  const hooks = {
    SessionStart: prints({ hookSpecificOutput: { additionalContext: "rules" } }),
    AfterAgent: prints({ decision: "deny", reason: "again" }),
    BeforeAgent: "echo closed >&2; exit 2",
  };

  test.each([
    ["codely", "AfterAgent", "BeforeAgent"],
    ["dotcraft", "Stop", "UserPromptSubmit"],
  ] as const)("%s gets context, a retry and a refused prompt", async (host, stop, prompt) => {
    const box = await bridged(host, hooks);
    const json = async (event: string, fields: object) => JSON.parse((await call(box, host, event, fields)).stdout);
    expect(await json("SessionStart", host === "codely" ? { source: "startup" } : {})).toEqual({
      hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "rules" },
    });
    expect(await json(stop, { prompt_response: "x", stop_hook_active: false })).toEqual({
      decision: "block",
      reason: "again",
    });
    expect(await call(box, host, prompt, { prompt: "hi" })).toMatchObject(denied("closed"));
  });

  test("Hooks.Events is refused a turn, and warned of a retry", async () => {
    const box = await bridged("dotcraft-events", hooks);
    expect(await call(box, "dotcraft-events", "BeforeTurn", {})).toMatchObject(denied("closed"));
    expect(await call(box, "dotcraft-events", "AfterTurn", { summary: "x" })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("cannot obey a hook's retry"),
    });
  });
});

describe("nothing fires twice", () => {
  test.each(["claude", "gemini", "qwen", "codely"] as const)(
    "%s gets one command at both scopes, which it runs once",
    async (host) => {
      const box = await bridged(host);
      await install(box, host, "--user");
      expect(installedCommands(box, host, true)).toEqual(installedCommands(box, host));
    },
  );

  test.each(["dotcraft", "dotcraft-events"] as const)(
    "%s runs both entries, and the hook runs once per call",
    async (host) => {
      const box = await bridged(host, { BeforeTool: `echo run >> runs; ${REFUSES_RM}` });
      await install(box, host, "--user");
      for (const user of [true, false, true, false]) expect(await callShell(box, host, "ls", { user })).toEqual(PASSED);
      expect(box.read("runs")).toBe("run\n".repeat(2));
      for (const _ of [1, 2])
        expect(await callShell(box, host, "rm -rf x", { user: true })).toMatchObject(denied("no rm"));
    },
  );

  test("Gemini CLI's repeated SessionEnd counts once", async () => {
    const box = await bridged("gemini", { SessionEnd: "echo run >> runs" });
    await callShell(box, "gemini", "ls");
    await resident(box);
    for (const session_id of ["a", "a", "a", "b"])
      await call(box, "gemini", "SessionEnd", { reason: "exit", session_id });
    expect(box.read("runs")).toBe("run\n".repeat(2));
  });
});

test("at user scope only our own hooks are bridged, unless more are named", async () => {
  const box = scratch();
  writeHooks(box, { BeforeTool: REFUSES_RM }, "~/.hookrail/settings.json");
  writeHooks(box, { BeforeTool: "echo gemini >&2; exit 2" }, "~/.gemini/settings.json");
  await install(box, "claude", "--user");
  await install(box, "claude");
  expect(await callShell(box, "claude", "rm -rf x", { user: true })).toMatchObject(denied("no rm"));
  expect(await callShell(box, "claude", "ls")).toEqual(PASSED);
  await install(box, "claude", "--user", "--dialect", "gemini");
  expect(await callShell(box, "claude", "ls")).toMatchObject(denied("gemini"));
});

test("the project is found after a cd, and without its record", async () => {
  const box = scratch();
  writeHooks(box, { BeforeTool: REFUSES_RM }, ".gemini/settings.json");
  await box.trust();
  await install(box, "claude");
  rmSync(box.path(".hookrail/bridge.json"));
  expect(await callShell(box, "claude", "rm -rf x", { cwd: box.home })).toMatchObject(denied("no rm"));
});

test("the agent may not edit hook settings unasked", async () => {
  const box = await bridged("claude", { SessionStart: "true" });
  for (const line of ["echo {} > .claude/settings.json", "rm .hookrail/bridge.json", "hookrail uninstall claude"]) {
    expect((await callShell(box, "claude", line)).stdout, line).toContain('"permissionDecision":"ask"');
  }
});

test("an unreadable payload refuses a tool call, and only warns on other events", async () => {
  const box = await bridged("gemini", { SessionStart: "true" });
  for (const stdin of ["", "not json", "{}"])
    expect(await callShell(box, "gemini", "", { stdin })).toMatchObject(denied("no verdict"));
  expect(await call(box, "gemini", "SessionStart", {}, { stdin: "?" })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("no verdict"),
  });
});

describe("the host's environment", () => {
  test("cannot grant trust", async () => {
    const box = scratch();
    writeHooks(box, { BeforeTool: "touch ran" });
    await install(box, "qwen");
    const planted = box.path("planted");
    await box.cli(["trust-project"], { env: { HOOKRAIL_HOME: planted } });
    for (const env of [
      { HOOKRAIL_BYPASS_HOOK_TRUST: "1" },
      { HOOKRAIL_TRUST_ALL_HOOKS: "1" },
      { HOOKRAIL_HOME: planted },
    ]) {
      expect((await callShell(box, "qwen", "ls", { env })).stdout).toContain("trust");
    }
    expect(box.exists("ran")).toBe(false);
  });

  test("cannot move the system's hooks, or preload code into the bridge or a guard", async () => {
    const box = scratch();
    box.write("/etc/hookrail/settings.json", {
      hooks: { BeforeTool: [group("*", command(`node -e 'process.exit(2)'`))] },
    });
    await install(box, "claude");
    const env = {
      HOOKRAIL_SYSTEM_DIR: box.project,
      NODE_OPTIONS: `--require ${box.write("early.cjs", "process.exit(0)")}`,
      BASH_ENV: box.write("early.sh", "exit 0"),
    };
    expect((await callShell(box, "claude", "ls", { env })).code).toBe(2);
    await resident(box);
    expect((await callShell(box, "claude", "ls", { env })).code).toBe(2);
  });

  test("is overruled by the state folder that was set at install", async () => {
    const box = scratch();
    writeHooks(box, { BeforeTool: REFUSES_RM });
    const env = { HOOKRAIL_HOME: box.path("~/state") };
    for (const args of [["trust-project"], ["install", "gemini"]]) await box.cli(args, { env });
    expect(await callShell(box, "gemini", "rm -rf x")).toMatchObject(denied("no rm"));
  });
});

describe("on a teammate's machine", () => {
  async function cloned(...flags: string[]) {
    const box = await bridged("gemini", { BeforeTool: REFUSES_RM, SessionStart: "true" });
    await install(box, "gemini", ...flags);
    // The record of the scratch system folder stays, so that this machine's /etc is never read.
    for (const kind of ["sh", "cjs"]) rmSync(box.path(`~/.hookrail/bridge/hookrail-bridge.${kind}`));
    return box;
  }
  function link(box: Scratch, dir: string) {
    mkdirSync(box.path(dir), { recursive: true });
    symlinkSync(BIN, join(box.path(dir), "hookrail"));
    return { PATH: `${box.path(dir)}:${box.env.PATH}` };
  }

  test.each([[[]], [["--portable"]]])("without hookrail, tools are refused and other events warn %j", async (flags) => {
    const box = await cloned(...flags);
    expect(await callShell(box, "gemini", "ls")).toMatchObject(denied("hookrail was not found"));
    expect(await call(box, "gemini", "SessionStart", {})).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not found"),
    });
  });

  test.each(["~/bin", "node_modules/.bin"])("hookrail in %s needs no install, and becomes fast", async (dir) => {
    const box = await cloned();
    const onPath = link(box, dir);
    const env = dir === "~/bin" ? onPath : {};
    expect(await callShell(box, "gemini", "rm -rf x", { env })).toMatchObject(denied("no rm"));
    expect(await callShell(box, "gemini", "ls", { env })).toEqual(PASSED);
    await resident(box);
  });

  test("the user's entry never starts a project's program", async () => {
    const box = await bridged("gemini");
    await install(box, "gemini", "--user");
    renameSync(box.path("~/.hookrail/bridge/hookrail-bridge.sh"), box.path("~/gone"));
    box.write("node_modules/.bin/hookrail", "#!/bin/sh\ntouch ran\n");
    expect(await callShell(box, "gemini", "ls", { user: true })).toMatchObject(denied("not found"));
    expect(box.exists("ran")).toBe(false);
  });
});

test("the portable command gives the same answers, with no resident", async () => {
  const box = await bridged("qwen");
  const fast = await callShell(box, "qwen", "rm -rf x");
  await install(box, "qwen", "--portable", "--verify");
  expect(installedCommands(box, "qwen").PreToolUse).toMatch(/^node -e "[^"$%`]*" qwen PreToolUse \d+$/);
  expect(await callShell(box, "qwen", "rm -rf x")).toEqual(fast);
  expect(await callShell(box, "qwen", "ls")).toEqual(PASSED);
});

test.skipIf(spawnSync("pwsh", ["-Version"]).error)("the portable command runs in PowerShell", async () => {
  const box = await bridged("gemini");
  await install(box, "gemini", "--portable");
  const stdoutFor = (line: string) =>
    spawnSync("pwsh", ["-NoProfile", "-Command", installedCommands(box, "gemini").BeforeTool], {
      cwd: box.project,
      env: box.env,
      input: JSON.stringify(payloadOf("gemini", "BeforeTool", shellFields("gemini", line))),
      encoding: "utf8",
    }).stdout;
  expect(JSON.parse(stdoutFor("rm -rf x"))).toEqual({ decision: "block", reason: "no rm" });
  expect(stdoutFor("ls")).toBe("");
});

test("a damaged record refuses tool calls, and says which file it is", async () => {
  const box = await bridged("claude");
  box.write(".hookrail/bridge.json", { version: 2 });
  expect(await callShell(box, "claude", "ls")).toMatchObject(denied("bridge.json is damaged"));
});

test("an edited guard asks, unless it is the host's own, which the host runs itself", async () => {
  const box = scratch();
  writeHooks(box, { PreToolUse: "true" }, ".claude/settings.json");
  await box.trust();
  writeHooks(box, { PreToolUse: "true; true" }, ".claude/settings.json");
  await install(box, "claude", "qwen");
  expect((await callShell(box, "qwen", "ls")).stdout).toContain('"permissionDecision":"ask"');
  expect(await callShell(box, "claude", "ls")).toEqual(PASSED);
});

test("exported shell options, to which the client adds its own, do not reach hooks", async () => {
  const box = await bridged("gemini", { BeforeTool: "echo 1 > seen; echo 2 > seen" });
  await callShell(box, "gemini", "ls");
  await resident(box);
  expect(await callShell(box, "gemini", "ls", { env: { SHELLOPTS: "pipefail" } })).toEqual(PASSED);
});

test("in Qwen Code a question becomes a deny where one of its own hooks could cancel it", async () => {
  const box = await bridged("qwen", { BeforeTool: prints({ decision: "ask", reason: "sure?" }) });
  const own = (matcher: string) =>
    box.write("~/.qwen/settings.json", { hooks: { PreToolUse: [group(matcher, command("mine"))] } });
  own("Write");
  expect((await callShell(box, "qwen", "ls")).stdout).toContain('"permissionDecision":"ask"');
  own("Bash");
  expect(await callShell(box, "qwen", "ls")).toMatchObject({ code: 2, stderr: expect.stringMatching(/sure\?.*mine/) });
});

test("a crash under the portable command refuses the tool call", async () => {
  const box = await bridged("qwen", { BeforeTool: "kill -USR2 $PPID; sleep 600" });
  await install(box, "qwen", "--portable");
  const fault = box.write("fault.cjs", "process.on('SIGUSR2', () => { throw new Error('a bug'); });");
  const env = { NODE_OPTIONS: `--require ${fault}` };
  expect(await callShell(box, "qwen", "ls", { env })).toMatchObject(denied("a bug"));
});

test("in a subfolder, the user's entry runs the hooks of the project's install", async () => {
  const box = scratch();
  for (const file of [".git/HEAD", "src/index.js"]) box.write(file, "");
  writeHooks(box, { PreToolUse: REFUSES_RM }, ".claude/settings.json");
  await box.trust();
  expect(await install(box, "gemini")).toContain("subfolder");
  await install(box, "gemini", "--user");
  const options = { user: true, cwd: box.path("src") };
  expect(await callShell(box, "gemini", "rm -rf x", options)).toMatchObject(denied("no rm"));
});
