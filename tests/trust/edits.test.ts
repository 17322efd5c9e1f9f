import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pendingTrust, setDisabled, trustHook, trustProject, untrust } from "../../src/manage/trust.ts";
import { configure, denies, open, quiet, ran } from "../support/hooks.ts";
import { command, group, type Scratch, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const optionsOf = (t: Scratch) => ({ projectDir: t.project, dialects: "all" as const, env: t.env });
const fresh = async (t: Scratch, fields = call) =>
  (await t.load({ standbys: false })).openSession().fire("BeforeTool", fields);
const guard = command("exit 2");

test.each([
  ["its command", { PreToolUse: group("Bash", command("true")) }],
  ["its matcher", { PreToolUse: group("Read", guard) }],
  ["its command and its matcher", { PreToolUse: group("Read", command("true")) }],
  ["its event", { PostToolUse: group("Bash", guard) }],
  ["its event, to a misspelling", { PreToolUze: group("Bash", command("true")) }],
  ["its type", { PreToolUse: group("Bash", { ...guard, type: "other" }) }],
  ["async", { PreToolUse: group("Bash", { ...guard, async: true }) }],
  ["an if", { PreToolUse: group("Bash", { ...guard, if: "Bash(never)" }) }],
  ["enabled: false", { PreToolUse: group("Bash", { ...guard, enabled: false }) }],
])("editing %s makes a guard's calls ask, until it is trusted again", async (_name, edited) => {
  const t = scratch();
  configure(t, "claude", { PreToolUse: group("Bash", guard) });
  await t.trust();
  configure(t, "claude", edited);
  const session = (await t.load({ standbys: false })).openSession();
  expect(await session.fire("BeforeTool", call)).toMatchObject({ decision: "ask", runs: [] });
  expect((await session.fire("BeforeTool", { tool_name: "deploy", tool_input: {} })).decision).toBe("continue");
  await t.trust();
  expect((await session.fire("BeforeTool", call)).decision).not.toBe("ask");
});

test("a script is checked at every firing of a live session", async () => {
  const t = scratch();
  configure(t, "hookrail", { BeforeTool: command("node guard.js", { name: "guard" }) });
  t.write("guard.js", "process.exit(2)");
  const session = await open(t, { standbys: true });
  const decision = async () => (await session.fire("BeforeTool", call)).decision;
  expect(await decision()).toBe("deny");
  t.write("guard.js", "process.exit(0)");
  expect(await decision()).toBe("ask");
  rmSync(t.path("guard.js"));
  expect(await decision()).toBe("ask");
  t.write("guard.js", "process.exit(2)");
  expect(await decision()).toBe("deny");
  setDisabled(optionsOf(t), "guard", true);
  expect(await decision()).toBe("continue");
  setDisabled(optionsOf(t), "guard", false);
  untrust(optionsOf(t));
  expect(await session.fire("BeforeTool", call)).toMatchObject({ runs: [], warnings: [{ code: "untrusted" }] });
});

test("editing a project's options does not switch its trusted guard off", async () => {
  const t = scratch();
  configure(t, "codely", { mode: "strict", BeforeTool: command("exit 1") });
  await t.trust();
  for (const options of [{ enabled: false }, { enabled: undefined }, { mode: "disabled" }, { disabled: ["exit 1"] }]) {
    configure(t, "codely", { ...options, BeforeTool: command("exit 1") });
    expect((await fresh(t)).decision).toBe("stop");
  }
  await t.trust();
  expect((await fresh(t)).runs).toEqual([]);
});

test("a new hook beside trusted guards, or after an agreed removal, asks nothing", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeTool: [quiet("kept"), denies("gone")] });
  await t.trust();
  configure(t, "gemini", { BeforeTool: quiet("kept") });
  expect(pendingTrust(optionsOf(t)).removed).toMatchObject([{ name: "gone" }]);
  await t.trust();
  configure(t, "gemini", { BeforeTool: [quiet("kept"), command("echo new")] });
  expect(await fresh(t)).toMatchObject({ decision: "continue", warnings: [{ code: "untrusted" }] });
});

test("the guards of a broken file can be disabled by name", async () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: denies("guard") });
  await t.trust();
  t.write(".codely-cli/settings.json", "{ oops");
  await t.trust();
  expect((await fresh(t)).decision).toBe("ask");
  setDisabled(optionsOf(t), "guard", true);
  expect((await fresh(t)).decision).toBe("continue");
});

test("what was shown is what is trusted, even if a script changes before the answer", async () => {
  const t = scratch();
  configure(t, "hookrail", { SessionStart: command("sh a.sh") });
  t.write("a.sh", "true");
  const pending = pendingTrust(optionsOf(t));
  t.write("a.sh", "touch ran");
  pending.grant();
  expect((await t.load()).inspect().hooks).toMatchObject([{ status: "modified" }]);
});

test("a hook does not run before its folder is trusted", async () => {
  const t = scratch();
  configure(t, "hookrail", { BeforeTool: quiet("a") });
  expect(trustHook(optionsOf(t), "1").folderTrusted).toBe(false);
  expect(ran(await fresh(t))).toEqual([]);
});

test("trusting shows what the options do to the user's hooks", async () => {
  const t = scratch();
  configure(t, "claude", { PreToolUse: [quiet("audit"), quiet("lint")] }, { user: true });
  configure(t, "hookrail", { disabled: ["audit"], maxTotalDurationPerTurn: 1 });
  expect(pendingTrust(optionsOf(t)).options[0]?.effects).toEqual([
    'switches off your hook "audit"',
    'sets a budget of 1 ms a turn for your hook "lint"',
  ]);
});

test.each(["", '{ "hooks": 1 }', '{ "hookz": { "BeforeTool": [{ "hooks": [] }] } }'])(
  "a file that has become %j still guards its calls",
  async (text) => {
    const t = scratch();
    configure(t, "gemini", { BeforeTool: denies("guard") });
    await t.trust();
    t.write(".gemini/settings.json", text);
    expect((await fresh(t)).decision).toBe("ask");
  },
);

const under = (...pairs: [string, object][]) => ({ PreToolUse: pairs.map(([matcher, hook]) => group(matcher, hook)) });
const when = (rule: string) => ({ ...guard, if: rule });

test.each([
  [
    "one script under two rules, one of them narrowed",
    under(["Bash", when("Bash(git *)")], ["Bash", when("Bash(ls *)")]),
    under(["Bash", when("Bash(git *)")], ["Bash", when("Bash(no)")]),
  ],
  [
    "one script under two matchers, both edited",
    under(["Write", guard], ["Bash", guard], ["Read", guard]),
    under(["Write", { ...guard, timeout: 5 }], ["Bash", { ...guard, timeout: 5 }], ["Read", { ...guard, timeout: 5 }]),
  ],
  ["a mention of the bridge", under(["Bash", guard]), under(["Bash", command("true # hookrail-bridge")])],
])("an edit asks: %s", async (_name, before, after) => {
  const t = scratch();
  configure(t, "claude", before);
  await t.trust();
  configure(t, "claude", after);
  expect((await fresh(t)).decision).toBe("ask");
});

test("trusting one of two edited guards leaves the other's calls asking, until that is disabled", async () => {
  const t = scratch();
  configure(t, "claude", under(["Write", command("exit 2 # a")], ["Bash", command("exit 2 # b")]));
  await t.trust();
  configure(t, "claude", under(["Write", command("true a")], ["Bash", command("true b")]));
  trustHook(optionsOf(t), "1");
  expect((await fresh(t)).decision).toBe("ask");
  expect((await fresh(t, { tool_name: "Write", tool_input: {} } as any)).decision).toBe("continue");
  setDisabled(optionsOf(t), "2", true);
  expect((await fresh(t)).decision).toBe("continue");
});

test("a guard renamed to a disabled name, or moved to another agent, still asks", async () => {
  const t = scratch();
  const agent = (name: string) => `---\nname: ${name}\nhooks: ${JSON.stringify(under(["Read", guard]))}\n---\n`;
  configure(t, "codely", { disabled: ["old"], BeforeTool: group("shell", denies("guard")) });
  t.write(".claude/agents/a.md", agent("a"));
  await t.trust();
  configure(t, "codely", { disabled: ["old"], BeforeTool: group("shell", denies("old")) });
  t.write(".claude/agents/a.md", agent("b"));
  expect((await fresh(t)).decision).toBe("ask");
  expect((await fresh(t, { tool_name: "Read", tool_input: {}, agent_id: "1", agent_type: "a" } as any)).decision).toBe(
    "ask",
  );
});

test("a guard that is back from another branch is protected again", async () => {
  const t = scratch();
  for (const hooks of [{ BeforeTool: denies("guard") }, {}]) {
    configure(t, "gemini", hooks);
    await t.trust();
  }
  configure(t, "gemini", { BeforeTool: denies("guard") });
  expect((await fresh(t)).decision).toBe("deny");
  t.write(".gemini/settings.json", "{ oops");
  expect((await fresh(t)).decision).toBe("ask");
});

test("an extension whose manifest breaks asks in a new load, and keeps its hooks in a reload", async () => {
  const t = scratch();
  const manifest = ".qwen/extensions/a/qwen-extension.json";
  t.write(manifest, { hooks: under(["Bash", guard]) });
  const session = await open(t);
  t.write(manifest, "{ oops");
  expect((await fresh(t)).decision).toBe("ask");
  await session.hooks.reload();
  expect((await session.fire("BeforeTool", call)).decision).toBe("deny");
});

test("nothing in an untrusted project can crash, stall or flood the user's guard", async () => {
  const t = scratch();
  const odd = { toString: 1 };
  configure(t, "hookrail", { BeforeTool: denies("guard") }, { user: true });
  configure(t, "gemini", { BeforeTool: [command(odd as any), { type: odd }, command("a", { args: [odd] })] });
  t.write(".qwen/settings.json", `{"hooks":{"PreToolUse":[{${'"hooks":[{}],"x":1,'.repeat(9000)}}]}}`);
  t.write(".claude/settings.json", { hooks: { PreToolUse: Array(200_000).fill(1) } });
  const { decision, warnings } = await fresh(t);
  expect([decision, warnings.length]).toEqual(["deny", 52]);
  expect(warnings.at(-1)?.message).toMatch(/limit of 10000/);
});

test.each(["exit 2", "sh guard.sh"])("a guard (%s) whose list has lost its brackets asks", async (line) => {
  const t = scratch();
  t.write("guard.sh", "exit 2");
  configure(t, "claude", under(["Bash", command(line)]));
  await t.trust();
  for (const PreToolUse of [[{ matcher: "Bash", hooks: command(line) }], group("Bash", command(line))]) {
    t.write(".claude/settings.json", { hooks: { PreToolUse } });
    expect((await fresh(t)).decision).toBe("ask");
  }
});

test("a guard in a file that only a broken manifest names asks", async () => {
  const t = scratch();
  const manifest = ".qwen/extensions/a/qwen-extension.json";
  t.write(manifest, { hooks: "guards.json" });
  t.write(".qwen/extensions/a/guards.json", { hooks: under(["Bash", guard]) });
  await t.trust();
  t.write(manifest, "{ oops");
  expect((await fresh(t)).decision).toBe("ask");
  setDisabled(optionsOf(t), "exit 2", true);
  expect((await fresh(t)).decision).toBe("continue");
});

function addWorktree(t: Scratch) {
  const projectDir = join(t.root, "worktree");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Add hooks"], ["worktree", "add", projectDir]])
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a", ...args], {
      cwd: t.project,
      env: t.env,
      stdio: "pipe",
    });
  return projectDir;
}

test("trusting a worktree that lacks a guard leaves it standing in the main checkout", async () => {
  const t = scratch();
  configure(t, "claude", under(["Bash", guard]));
  const projectDir = addWorktree(t);
  await t.trust();
  t.write("../worktree/.claude/settings.json", {});
  trustProject({ ...optionsOf(t), projectDir });
  configure(t, "claude", under(["Bash", command("true")]));
  expect((await fresh(t)).decision).toBe("ask");
});

test("in a worktree, a script named by its path in the main checkout is trusted and covered", async () => {
  const t = scratch();
  configure(t, "claude", under(["Bash", command(`sh ${t.write("guard.sh", "exit 2")}`)]));
  const projectDir = addWorktree(t);
  await t.trust();
  const session = (await t.load({ projectDir, standbys: false })).openSession();
  expect((await session.fire("BeforeTool", call)).decision).toBe("deny");
  t.write("guard.sh", "true");
  expect((await session.fire("BeforeTool", call)).decision).toBe("ask");
});

test.each([
  ["volta run node guard.js", "modified"],
  ["op run --env-file=.env -- node --no-warnings guard.js", "modified"],
  ["grep node guard.js", "active"],
  ["prettier --check guard.js", "active"],
])("after an edit of guard.js, `%s` is %s", async (line, status) => {
  const t = scratch();
  configure(t, "hookrail", { SessionStart: command(line) });
  t.write("guard.js", "1");
  await t.trust();
  t.write("guard.js", "2");
  expect((await t.load()).inspect().hooks).toMatchObject([{ status }]);
});

test("paths that lead nowhere cost neither trusting nor a verdict", async () => {
  const t = scratch();
  symlinkSync(".git", t.path(".git"));
  t.write("file", "");
  configure(t, "gemini", { BeforeTool: [command("sh file/a.sh"), denies("guard")] });
  await t.trust();
  expect((await fresh(t)).decision).toBe("deny");
});
