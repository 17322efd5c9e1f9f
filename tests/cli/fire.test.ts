import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { onFullDisk } from "../support/full-disk.ts";
import { codes, configure, denies, quiet, ran, says, specific } from "../support/hooks.ts";
import { BIN, command, type Scratch, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const inSession = { ...call, session_id: "s" };
const fire = async (t: Scratch, event: string, fields: object, env = {}) =>
  JSON.parse((await t.cli(["fire", event, "--json"], { stdin: JSON.stringify(fields), env })).stdout);

test("a person can read the verdict, and a hook's text cannot drive the terminal", async () => {
  const t = scratch();
  configure(
    t,
    "codely",
    { BeforeTool: [says("a", { systemMessage: "hi\u001b[2J", ...specific({ tool_input: { n: 1 } }) }), denies("no")] },
    { user: true },
  );
  const { code, stdout, stderr } = await t.cli(["fire", "BeforeTool"], { stdin: JSON.stringify(call) });
  expect([code, stderr]).toEqual([2, "no\n"]);
  expect(stdout).toMatch(/^deny\n {2}ran +a \(ok.*set +tool_input = \{"command":"ls","n":1\}.*message +hi\\x1b\[2J/s);
});

test("both argument parsers give the same result", async () => {
  const t = scratch();
  const stdin = `\uFEFF${JSON.stringify(call, null, 2).replaceAll("\n", "\r\n")}`;
  const plain = await t.cli(["fire", "--json", "BeforeTool", "--project", t.project], { stdin });
  expect(JSON.parse(plain.stdout).input).toEqual(call);
  expect(await t.cli(["fire", "BeforeTool", "--json", `--project=${t.project}`], { stdin })).toEqual(plain);
});

test.each([
  [["PreToolUse"], "{}", /Our name for it is "BeforeTool"/],
  [["BeforeTool", "--jsno"], "{}", /unknown option/],
  [["BeforeTool", "--dialect", "gemeni"], "{}", /Did you mean "gemini"/],
  [["BeforeTool", "--project", "nowhere"], JSON.stringify(call), /"nowhere" is not a folder/],
  [["BeforeTool"], "", /needs the field "tool_name"/],
  [["BeforeTool"], "[]", /must be an object/],
  [["BeforeTool"], Buffer.from(`\uFEFF${JSON.stringify(call)}`, "utf16le"), /not UTF-8/],
  [["BeforeTool"], `{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`, /limit of 200/],
  [["BeforeTool"], Buffer.alloc(65 * 1024 * 1024, " "), /limit of 64 MiB/],
])("misuse exits 1 with its cause: %j, case %#", async (args, stdin, message) => {
  const { code, stderr } = await scratch().cli(["fire", ...args], { stdin });
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a large verdict is written whole", async () => {
  const fields = shellCall("汉".repeat(2_000_000));
  expect((await fire(scratch(), "BeforeTool", fields)).input).toEqual(fields);
});

test("with no hooks nothing is written, even for a session", async () => {
  const t = scratch();
  await fire(t, "BeforeAgent", { prompt: "Go", session_id: "s" });
  expect(readdirSync(t.home)).toEqual([]);
});

test("a removed guard stays in force for a session that had it, until a reload", async () => {
  const t = scratch();
  const file = configure(t, "codely", { BeforeTool: denies("guard") });
  await t.trust();
  await fire(t, "SessionStart", { source: "startup", session_id: "s" });
  rmSync(file);
  for (const _again of [1, 2])
    expect(await fire(t, "BeforeTool", inSession)).toMatchObject({ decision: "deny", warnings: [{ code: "removed" }] });
  expect((await fire(t, "BeforeTool", { ...call, session_id: "other" })).decision).toBe("continue");
  await t.cli(["reload"]);
  expect((await fire(t, "BeforeTool", inSession)).decision).toBe("continue");
});

test("within a session an edited hook asks, then replaces the old one once it is trusted", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeTool: denies("guard") });
  await t.trust();
  await fire(t, "BeforeTool", inSession);
  configure(t, "gemini", { BeforeTool: quiet("guard") });
  expect(await fire(t, "BeforeTool", inSession)).toMatchObject({ decision: "ask", runs: [] });
  await t.trust();
  expect(await fire(t, "BeforeTool", inSession)).toMatchObject({
    decision: "continue",
    runs: [{ name: "guard" }],
    warnings: [],
  });
});

test("overlapping calls of one session lose no state", async () => {
  const t = scratch();
  const names = ["a", "b", "c", "d", "e", "f"];
  configure(
    t,
    "codely",
    { BeforeTool: names.map((name) => ({ matcher: `^${name}$`, hooks: [quiet(name, { once: true })] })) },
    { user: true },
  );
  const round = async () =>
    (await Promise.all(names.map((tool_name) => fire(t, "BeforeTool", { ...inSession, tool_name })))).flatMap(ran);
  expect([await round(), await round()]).toEqual([names, []]);
});

test("a detached hook's result reaches the session's next turn", async () => {
  const t = scratch();
  configure(
    t,
    "claude",
    { PreToolUse: says("late", specific({ additionalContext: "lint is clean" }), { async: true }) },
    { user: true },
  );
  expect((await fire(t, "BeforeTool", inSession)).context).toEqual([]);
  await vi.waitFor(
    async () =>
      expect((await fire(t, "BeforeAgent", { prompt: "Go", session_id: "s" })).context).toEqual(["lint is clean"]),
    30_000,
  );
  expect((await fire(t, "BeforeAgent", { prompt: "Go", session_id: "s" })).context).toEqual([]);
});

test("a state folder that cannot be written leaves verdicts as they are, and says so when state is lost", async () => {
  const t = scratch();
  const env = { HOOKRAIL_HOME: join(t.write("file", ""), "state") };
  configure(t, "codely", { BeforeTool: denies("guard"), BeforeAgent: command("true", { once: true }) }, { user: true });
  expect(await fire(t, "BeforeTool", inSession, env)).toMatchObject({ decision: "deny", warnings: [] });
  expect(codes(await fire(t, "BeforeAgent", { prompt: "Go", session_id: "s" }, env))).toEqual(["session-state"]);
});

test("a disk that takes no more bytes leaves verdicts as they are, even while trust is being saved", () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: denies("guard") });
  const env = { HOOKRAIL_TRUST_ALL_HOOKS: "1" };
  const ended = onFullDisk(t, 0, [BIN, "fire", "BeforeTool"], { env, input: JSON.stringify(inSession) });
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringMatching(/guard\n$/) });
});

test("a session keeps a user's guard that gives way to an unrelated hook, and the switches of a deleted file", async () => {
  const t = scratch();
  const switches = configure(t, "codely", { mode: "strict" });
  t.write("~/.codely-cli/settings.json", { hooks: { BeforeTool: [{ matcher: "shell", hooks: [command("exit 1")] }] } });
  await t.trust();
  expect((await fire(t, "BeforeTool", inSession)).decision).toBe("stop");
  rmSync(switches);
  t.write("~/.codely-cli/settings.json", {
    hooks: { BeforeTool: [{ matcher: "write_file", hooks: [command("true")] }] },
  });
  expect((await fire(t, "BeforeTool", inSession)).decision).toBe("stop");
});

test("overlapping calls run a once hook once, but each meets one that denies", async () => {
  const t = scratch();
  const slow = (name: string, end: string) => command(`sleep 0.3; ${end}`, { name, once: true });
  configure(t, "codely", { BeforeTool: [slow("setup", "true"), slow("guard", "exit 2")] }, { user: true });
  const verdicts = await Promise.all([1, 2, 3].map(() => fire(t, "BeforeTool", inSession)));
  expect(verdicts.flatMap(ran).sort()).toEqual(["guard", "guard", "guard", "setup"]);
});

test("a call that is killed in a once hook does not hold up the next", async () => {
  const t = scratch();
  const hook = command("test -e tried || { touch tried; kill -KILL $PPID; }", { once: true, timeout: 600_000 });
  configure(t, "codely", { BeforeTool: hook }, { user: true });
  expect((await t.cli(["fire", "BeforeTool"], { stdin: JSON.stringify(inSession) })).code).toBe(null);
  expect((await fire(t, "BeforeTool", inSession)).runs).toMatchObject([{ outcome: "ok" }]);
});

test("a background hook starts beside the hooks that are waited for", async () => {
  const t = scratch();
  const waits = command("until test -e started; do sleep 0.05; done", { timeout: 15_000 });
  configure(t, "codely", { BeforeTool: [waits, command("touch started", { async: true })] }, { user: true });
  expect((await fire(t, "BeforeTool", call)).runs).toMatchObject([{ outcome: "ok" }]);
});

test("a session keeps a user's guard whose list has lost its brackets", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeTool: denies("guard") }, { user: true });
  await fire(t, "BeforeTool", inSession);
  t.write("~/.gemini/settings.json", { hooks: { BeforeTool: [{ hooks: denies("guard") }] } });
  expect((await fire(t, "BeforeTool", inSession)).decision).toBe("deny");
});
