import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { codes, configure, denies, open, quiet, ran, says, specific } from "../support/hooks.ts";
import { loopback } from "../support/loopback.ts";
import { command, prints, ROOT, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const reply = { prompt_response: "Done" };
const never = () => new Promise<void>(() => {});

describe("function hooks", () => {
  test("deny, rewrite and add context, until they are removed", async () => {
    const session = await open(scratch());
    const off = session.on("BeforeTool", () => ({ decision: "deny", reason: "no" }), { matcher: "shell" });
    session.on("BeforeTool", async (event) => ({
      tool_input: { note: event.tool_name },
      context: "noted",
      message: "hi",
    }));
    const bash = { tool_name: "Bash", tool_input: { command: "ls" } };
    expect(await session.fire("BeforeTool", bash)).toMatchObject({ decision: "deny", reason: "no" });
    off();
    expect(await session.fire("BeforeTool", bash)).toMatchObject({
      decision: "continue",
      input: { tool_input: { command: "ls", note: "Bash" } },
      context: ["noted"],
      messages: ["hi"],
    });
    expect(bash.tool_input).toEqual({ command: "ls" });
  });

  test("a throw or a timeout denies a tool call, and the hook's signal aborts", async () => {
    const session = await open(scratch());
    let seen: AbortSignal | undefined;
    session.on("BeforeTool", () => JSON.parse("oops"), { matcher: "^a$" });
    session.on(
      "BeforeTool",
      (_event, { signal }) => {
        seen = signal;
        return never();
      },
      { matcher: "^b$", timeout: 20 },
    );
    session.on("BeforeTool", () => Promise.reject(new Error("x")), { matcher: "^c$", onFailure: "continue" });
    const fire = (tool_name: string) => session.fire("BeforeTool", { tool_name, tool_input: {} });
    expect(await fire("a")).toMatchObject({ decision: "deny", runs: [{ outcome: "error" }] });
    expect(await fire("b")).toMatchObject({ decision: "deny", runs: [{ outcome: "timeout" }] });
    expect(seen?.aborted).toBe(true);
    expect(await fire("c")).toMatchObject({ decision: "continue", warnings: [{ code: "error" }] });
  });

  test("settings cannot switch them off", async () => {
    const t = scratch();
    configure(t, "hookrail", { mode: "disabled" });
    const session = await open(t);
    session.on("BeforeTool", () => ({ decision: "deny" }));
    expect((await session.fire("BeforeTool", call)).decision).toBe("deny");
  });

  test("a registration that could never fire is refused", async () => {
    const session: any = await open(scratch());
    expect(() => session.on("PreToolUse", () => {})).toThrow(/"BeforeTool"/);
    expect(() => session.on("BeforeTool", {})).toThrow(/must be a function/);
    expect(() => session.on("BeforeTool", () => {}, { matcher: "(" })).toThrow(/regular expression/);
  });
});

test("fire rejects for the caller's own mistakes, and names them", async () => {
  const t = scratch();
  configure(t, "hookrail", { BeforeTool: quiet("a") });
  const session: any = await open(t);
  const circular: any = {};
  circular.self = circular;
  await expect(session.fire("BeforTool", call)).rejects.toThrow(/Did you mean "BeforeTool"/);
  await expect(session.fire("BeforeTool", { toolName: "a", tool_input: {} })).rejects.toThrow(
    /"tool_name".*"toolName"/,
  );
  await expect(session.fire("BeforeTool", { tool_name: "a", tool_input: "ls" })).rejects.toThrow(/must be an object/);
  await expect(session.fire("BeforeTool", { tool_name: "a", tool_input: circular })).rejects.toThrow(/circular/);
  await expect(session.fire("BeforeTool", shellCall("x".repeat(65 * 1024 * 1024)))).rejects.toThrow(/64 MiB/);
  await session.hooks.close();
  await expect(session.fire("BeforeTool", call)).rejects.toThrow(/closed/);
});

test("an abort ends every hook and rejects", async () => {
  const t = scratch();
  configure(t, "hookrail", { BeforeTool: command("touch started; sleep 50") });
  const session = await open(t);
  session.on("BeforeTool", never);
  const controller = new AbortController();
  const firing = session.fire("BeforeTool", call, { signal: controller.signal });
  await vi.waitUntil(() => t.exists("started"), 20_000);
  controller.abort(new Error("enough"));
  await expect(firing).rejects.toThrow("enough");
});

test("overlapping firings run a once hook once", async () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: command("sleep 0.1", { once: true }) });
  const session = await open(t);
  const verdicts = await Promise.all([1, 2, 3].map(() => session.fire("BeforeTool", call)));
  expect(verdicts.flatMap(ran)).toHaveLength(1);
});

test("the retry cap holds for a host that starts a turn for every retry, and a real new turn resets it", async () => {
  const t = scratch();
  configure(t, "gemini", { AfterAgent: denies("gate") }, { stopHookBlockingCap: 3 });
  const session = await open(t);
  const turn = async (stop_hook_active: boolean) => {
    await session.fire("BeforeAgent", { prompt: "Go" });
    return (await session.fire("AfterAgent", { ...reply, stop_hook_active })).decision;
  };
  expect([await turn(false), await turn(true), await turn(false), await turn(true), await turn(true)]).toEqual([
    "retry",
    "retry",
    "retry",
    "retry",
    "continue",
  ]);
});

test("a hook sees the environment as it is at the firing", async () => {
  const t = scratch();
  configure(t, "hookrail", { BeforeTool: command('echo "$COLOUR" >&2; exit 2') });
  const env = { ...t.env, COLOUR: "red" };
  const session = await open(t, { env, standbys: true });
  expect((await session.fire("BeforeTool", call)).reason).toBe("red");
  env.COLOUR = "blue";
  expect((await session.fire("BeforeTool", call)).reason).toBe("blue");
});

test("notices follow notifications and suppressOutput", async () => {
  const t = scratch();
  configure(t, "codely", {
    BeforeTool: [quiet("loud", { statusMessage: "Checking" }), says("shy", { suppressOutput: true })],
  });
  configure(t, "gemini", { BeforeTool: quiet("muted") }, { hooksConfig: { notifications: false } });
  const session = await open(t);
  const notices: string[] = [];
  session.onNotice((notice: any) => notices.push(`${notice.type} ${notice.name} ${notice.statusMessage}`));
  await session.fire("BeforeTool", call);
  expect(notices).toEqual(["hook-start loud Checking", "hook-start shy undefined", "hook-end loud Checking"]);
});

describe("background hooks", () => {
  test("decide nothing, and report with the next turn", async () => {
    const t = scratch();
    const late = command(
      `while [ ! -e go ]; do sleep 0.02; done; ${prints(specific({ additionalContext: "lint is clean" }))}`,
      { async: true },
    );
    configure(t, "claude", { PreToolUse: [late, command("exit 1", { async: true })] });
    const session = await open(t);
    expect(await session.fire("BeforeTool", call)).toMatchObject({ decision: "continue", runs: [] });
    t.write("go", "");
    await session.settled();
    expect(await session.fire("BeforeAgent", { prompt: "Go" })).toMatchObject({
      context: ["lint is clean"],
      warnings: [{ code: "exit-code" }],
    });
    expect(session.takeBackground()).toEqual([]);
  });

  test("exit 2 under asyncRewake wakes the agent", async () => {
    const t = scratch();
    configure(t, "claude", { Stop: denies("tests-fail", { asyncRewake: true, rewakeMessage: "Look:" }) });
    const session = await open(t);
    expect((await session.fire("AfterAgent", reply)).decision).toBe("continue");
    await session.settled();
    expect(session.takeBackground()).toMatchObject([{ wake: "Look:\n\ntests-fail" }]);
  });

  test("are bounded, and close accounts for every one that it ends", async () => {
    const t = scratch();
    configure(t, "claude", { PreToolUse: command("sleep 50", { async: true }) });
    const session = await open(t, { journal: false });
    const refused = (await Promise.all(Array.from({ length: 515 }, () => session.fire("BeforeTool", call)))).flatMap(
      codes,
    );
    expect(refused).toEqual(Array(5).fill("background-overflow"));
    await sleep(50);
    await session.hooks.close({ drainMs: 50 });
    expect(session.takeBackground().map(({ outcome }) => outcome)).toEqual(Array(510).fill("aborted"));
  });
});

test("closing while a guard runs rejects that firing", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeTool: command("touch started; sleep 50") });
  const session = await open(t);
  const rejected = expect(session.fire("BeforeTool", call)).rejects.toThrow(/closed/);
  await vi.waitUntil(() => t.exists("started"), 20_000);
  await session.hooks.close();
  await rejected;
});

test("a stop blocks where the run cannot be ended, and any thrown value is a failure", async () => {
  const session: any = await open(scratch());
  session.on("PreCompress", () => ({ decision: "stop" }));
  session.on("PreCompress", () => Promise.reject(Object.create(null)));
  expect(await session.fire("PreCompress", { trigger: "auto" })).toMatchObject({
    decision: "deny",
    warnings: [{ code: "error" }],
  });
});

test("an id that no environment can hold does not keep a guard from running", async () => {
  const t = scratch();
  configure(t, "qwen", { PreToolUse: denies("guard") });
  const fields = { ...call, session_id: "a\0b", agent_id: "x".repeat(1_000_000) };
  expect((await (await open(t)).fire("BeforeTool", fields)).decision).toBe("deny");
});

test("opening a session runs no hook and records no run, though it prepares and rehearses", async () => {
  const t = scratch();
  configure(t, "codely", { maxTotalDurationPerTurn: 1, BeforeTool: command("echo >> runs", { once: true }) });
  await t.trust();
  const program = `import { loadHooks } from "hookrail";
    const hooks = await loadHooks({ projectDir: process.argv[1], dialects: "all" });
    const seen = [];
    hooks.onRun(() => seen.push("run"));
    const session = hooks.openSession();
    session.onNotice(() => seen.push("notice"));
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const before = seen.length;
    const { runs } = await session.fire("BeforeTool", ${JSON.stringify(call)});
    console.log(before, runs.map(({ outcome }) => outcome).join());`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program, t.project], {
    cwd: ROOT,
    env: t.env,
    encoding: "utf8",
  });
  expect([output, t.read("runs")]).toEqual(["0 ok\n", "\n"]);
});

test("DotCraft's Stop hook wakes the agent with its text, but not from the turn that it caused", async () => {
  const t = scratch();
  configure(t, "dotcraft", { Stop: denies("more", { asyncRewake: true }) });
  const session = await open(t);
  for (const stop_hook_active of [false, true]) await session.fire("AfterAgent", { ...reply, stop_hook_active });
  await session.settled();
  expect(session.takeBackground()).toMatchObject([{ wake: "more" }]);
});

test("DotCraft's context wakes the agent, unless the hook calls that off", async () => {
  const t = scratch();
  const hook = (name: string, more = {}) =>
    says(name, { ...specific({ additionalContext: name }), ...more }, { asyncRewake: true });
  configure(t, "dotcraft", { PostToolUse: [hook("wakes"), hook("rests", { continue: false })] });
  const session = await open(t);
  await session.fire("AfterTool", { ...call, tool_response: {} });
  await session.settled();
  expect(session.takeBackground().flatMap(({ wake }) => wake ?? [])).toEqual(["wakes"]);
});

test("a session's own fields are checked, at its start and after a change", async () => {
  const session = await open(scratch());
  expect(() => session.hooks.openSession({ fields: { cwd: 5 as never } })).toThrow(
    '"cwd" of the session must be a string',
  );
  expect(() => session.hooks.openSession({ id: 5 as never })).toThrow('"session_id" of the session');
  session.on("BeforeTool", () => {});
  session.fields.model = {} as never;
  await expect(session.fire("BeforeTool", call)).rejects.toThrow('"model" of the session must be a string');
});

test("a hook that goes by its command or URL shows no secret in a verdict", async () => {
  const [t, server] = [scratch(), await loopback(() => ({ decision: "deny" }))];
  const token = `ghp_${"x".repeat(36)}`;
  const hooks = [command(`exit 2 # ${token}`), { type: "http", url: server.url.replace("//", "//me:swordfish@") }];
  t.write("~/.hookrail/settings.json", { hooks: { BeforeTool: [{ hooks }] } });
  const verdict = await (await open(t)).fire("BeforeTool", call);
  expect(verdict.reason?.match(/\[redacted\]/g)).toHaveLength(2);
  expect(JSON.stringify(verdict)).not.toMatch(/swordfish|ghp_/);
});

test("at the host's deadline the answers so far count, and the hooks still running have timed out", async () => {
  const t = scratch();
  const slow = command("sleep 600", { name: "slow" });
  configure(t, "hookrail", { AfterAgent: [denies("gate"), slow], BeforeTool: slow });
  const session = await open(t);
  const deadline = new AbortController();
  session.onNotice(({ type }) => type === "hook-end" && deadline.abort());
  const verdict = await session.fire("AfterAgent", { prompt: "Go", ...reply }, { deadline: deadline.signal });
  expect(verdict).toMatchObject({
    decision: "retry",
    reason: "gate",
    runs: [{ outcome: "ok" }, { outcome: "timeout" }],
  });
  expect(codes(verdict)).toEqual(["deadline", "timeout"]);
  expect((await session.fire("BeforeTool", call, { deadline: deadline.signal })).decision).toBe("deny");
});

test("a firing that waits for another's once hook can be aborted", async () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: command("until test -e go; do sleep 0.05; done", { once: true }) });
  const session = await open(t);
  const first = session.fire("BeforeTool", shellCall("ls"));
  await expect(session.fire("BeforeTool", shellCall("ls"), { signal: AbortSignal.timeout(50) })).rejects.toThrow();
  t.write("go", "");
  expect((await first).runs).toMatchObject([{ outcome: "ok" }]);
});

test("in a chain, a guard that the deadline kept from starting has timed out too", async () => {
  const t = scratch();
  const hooks = [
    command("sleep 600", { name: "slow", onFailure: "continue" }),
    command("touch ran", { name: "guard" }),
  ];
  configure(t, "hookrail", { BeforeTool: { sequential: true, hooks } });
  const verdict = await (await open(t)).fire("BeforeTool", call, { deadline: AbortSignal.timeout(50) });
  expect(verdict).toMatchObject({ decision: "deny", runs: [{ outcome: "timeout" }, { outcome: "timeout" }] });
  expect(t.exists("ran")).toBe(false);
});
