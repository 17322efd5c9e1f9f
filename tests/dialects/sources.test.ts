import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { configure, denies, open, quiet, ran } from "../support/hooks.ts";
import { command, group, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const guard = (event: string, line: string) => ({ [event]: [group(undefined, command(line))] });

test("a Claude plugin runs while it is enabled, from a folder with a space in its name", async () => {
  const t = scratch();
  const installPath = t.path("~/plugin cache/guard");
  t.write("~/.claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "guard@market": [{ scope: "user", installPath }] },
  });
  t.write("~/plugin cache/guard/hooks/hooks.json", {
    description: "d",
    hooks: guard("PreToolUse", "sh ${CLAUDE_PLUGIN_ROOT}/g.sh"),
  });
  t.write("~/plugin cache/guard/g.sh", "exit 2");
  expect((await (await open(t)).fire("BeforeTool", call)).runs).toEqual([]);
  t.write("~/.claude/settings.json", { enabledPlugins: { "guard@market": true } });
  const session = await open(t);
  expect((await session.fire("BeforeTool", call)).decision).toBe("deny");
  expect(session.hooks.inspect().hooks).toMatchObject([{ scope: "extension", status: "active" }]);
});

test("a Qwen extension's hooks may be inline or in a bare file, and it can be switched off for a folder", async () => {
  const t = scratch();
  t.write("~/.qwen/extensions/a/qwen-extension.json", { name: "a", hooks: guard("PreToolUse", "true a") });
  t.write("~/.qwen/extensions/b/qwen-extension.json", { name: "b", hooks: "own.json" });
  t.write("~/.qwen/extensions/b/own.json", guard("PreToolUse", "true b"));
  expect(ran(await (await open(t)).fire("BeforeTool", call))).toEqual(["true a", "true b"]);
  t.write("~/.qwen/extensions/extension-enablement.json", { a: { overrides: [`!${t.root}/*`] } });
  expect(ran(await (await open(t)).fire("BeforeTool", call))).toEqual(["true b"]);
});

test("a project's extensions and plugins wait for trust", async () => {
  const t = scratch();
  configure(t, "codely", {}, { user: true });
  t.write(".codely-cli/extensions/a/gemini-extension.json", { hooks: guard("BeforeTool", "true codely") });
  t.write(".craft/plugins/b/.craft-plugin/plugin.json", { hooks: "./h.json" });
  t.write(".craft/plugins/b/h.json", { hooks: guard("PreToolUse", "true craft") });
  const session = (await t.load()).openSession();
  expect(await session.fire("BeforeTool", call)).toMatchObject({
    runs: [],
    warnings: [{ code: "untrusted" }, { code: "untrusted" }],
  });
  await t.trust();
  expect(ran(await session.fire("BeforeTool", call))).toEqual(["true codely", "true craft"]);
});

test("only managed settings switch off Claude's managed hooks, and they can shut out the rest", async () => {
  const t = scratch();
  t.write("/etc/claude-code/managed-settings.d/10.json", { hooks: guard("PreToolUse", "true managed") });
  configure(t, "claude", { PreToolUse: quiet("user") }, { user: true, disableAllHooks: true });
  expect(ran(await (await open(t)).fire("BeforeTool", call))).toEqual(["true managed"]);
  configure(t, "claude", { PreToolUse: quiet("user") }, { user: true });
  t.write("/etc/claude-code/managed-settings.json", { allowManagedHooksOnly: true });
  expect(ran(await (await open(t)).fire("BeforeTool", call))).toEqual(["true managed"]);
});

test("DotCraft's own record switches one hook off", async () => {
  const t = scratch();
  const file = configure(t, "dotcraft", { PreToolUse: group(undefined, quiet("a"), quiet("b")) }, { user: true });
  t.write("~/.craft/config.json", { Hooks: { State: { [`${file}:pre_tool_use:0:1`]: { Enabled: false } } } });
  expect(ran(await (await open(t)).fire("BeforeTool", call))).toEqual(["a"]);
});

test("the library loads the dialects that it is told to, and says what that leaves out", async () => {
  const t = scratch();
  configure(t, "claude", { PreToolUse: denies("claude") });
  configure(t, "hookrail", { BeforeTool: quiet("ours") });
  const session = await open(t, { dialects: undefined });
  expect(ran(await session.fire("BeforeTool", call))).toEqual(["ours"]);
  expect(session.hooks.diagnostics).toMatchObject([
    { code: "dialect-not-loaded", file: t.path(".claude/settings.json") },
  ]);
  await expect(t.load({ dialects: ["clade"] })).rejects.toThrow(/Did you mean "claude"/);
});

test("in the home folder, the user's file is not also a project's", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeTool: quiet("a") }, { user: true });
  expect((await t.load({ projectDir: t.home })).inspect().hooks).toMatchObject([{ scope: "user", status: "active" }]);
});

test("a manifest's hooks add to hooks/hooks.json for Claude, and replace it for Qwen", async () => {
  const t = scratch();
  t.write("~/.claude/settings.json", { enabledPlugins: { a: true } });
  t.write("~/.claude/plugins/installed_plugins.json", { plugins: { a: [{ installPath: t.path("~/a") }] } });
  t.write("~/a/.claude-plugin/plugin.json", { hooks: ["./more.json", guard("PreToolUse", "true inline")] });
  t.write("~/a/more.json", { hooks: guard("PreToolUse", "true listed") });
  t.write("~/a/hooks/hooks.json", { hooks: guard("PreToolUse", "true usual") });
  t.write("~/.qwen/extensions/b/qwen-extension.json", { hooks: guard("PreToolUse", "true qwen") });
  t.write("~/.qwen/extensions/b/hooks/hooks.json", guard("PreToolUse", "true unused"));
  const verdict = await (await open(t)).fire("BeforeTool", call);
  expect([ran(verdict), verdict.warnings]).toEqual([["true qwen", "true inline", "true listed", "true usual"], []]);
});

test("a file that a manifest names but that is missing is reported", async () => {
  const t = scratch();
  t.write("~/.qwen/extensions/a/qwen-extension.json", { hooks: "gone.json" });
  const { warnings } = await (await open(t)).fire("BeforeTool", call);
  expect(warnings).toMatchObject([{ code: "unreadable-file", message: expect.stringMatching(/gone\.json/) }]);
});

test("Claude's agents are found in subfolders, even among links that loop", async () => {
  const t = scratch();
  const hooks = JSON.stringify(guard("PreToolUse", "true nested"));
  t.write("~/.claude/agents/team/review.md", `---\nname: reviewer\nhooks: ${hooks}\n---\n`);
  for (const name of ["a", "b"]) symlinkSync(t.path("~/.claude/agents"), t.path(`~/.claude/agents/${name}`));
  const verdict = await (await open(t)).fire("BeforeTool", { ...call, agent_id: "1", agent_type: "reviewer" });
  expect([ran(verdict), verdict.warnings]).toEqual([["true nested"], []]);
});
