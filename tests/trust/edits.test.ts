import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { pendingTrust, setDisabled, trustHook, untrust } from "../../src/manage/trust.ts";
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

test.each(["", '{ "hooks": 1 }', '{ "hookz": { "BeforeTool": [] } }'])(
  "a file that has become %j still guards its calls",
  async (text) => {
    const t = scratch();
    configure(t, "gemini", { BeforeTool: denies("guard") });
    await t.trust();
    t.write(".gemini/settings.json", text);
    expect((await fresh(t)).decision).toBe("ask");
  },
);
