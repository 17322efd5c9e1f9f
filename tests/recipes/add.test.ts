import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { RECIPES } from "../../src/manage/recipes/catalog.ts";
import { type Scratch, scratch, shellCall } from "../support/scratch.ts";

const TOKEN = `ghp_${"x".repeat(36)}`;

/** The scratch project has no node_modules. */
async function sessionWith(t: Scratch, recipe: string, edit = (source: string) => source) {
  expect((await t.cli(["add", recipe])).code).toBe(0);
  const module = `.hookrail/hooks/${recipe}.mjs`;
  t.write(module, edit(t.read(module)));
  await t.trust();
  return (await t.load()).openSession();
}

test("init and every recipe give sound settings that name no path of this machine, and a second run changes nothing", async () => {
  const t = scratch();
  const names = RECIPES.map(({ name }) => name);
  expect((await t.cli(["init"])).stdout).toContain("Wrote .hookrail/settings.json");
  expect((await t.cli(["add", ...names])).stdout).toContain("hookrail trust-project");
  expect(JSON.parse((await t.cli(["check", "--json"])).stdout).diagnostics).toEqual([]);
  for (const name of ["settings.json", "settings.schema.json", ...names.map((recipe) => `hooks/${recipe}.mjs`)]) {
    expect(t.read(`.hookrail/${name}`)).not.toMatch(/\/tmp|\/home|node_modules/);
  }
  t.write(".hookrail/hooks/audit-log.mjs", "// mine");
  for (const args of [["init"], ["add", ...names]])
    expect(JSON.parse((await t.cli([...args, "--json"])).stdout).written).toEqual([]);
  expect(t.read(".hookrail/hooks/audit-log.mjs")).toBe("// mine");
});

test("add keeps comments, a BOM and line endings", async () => {
  const t = scratch();
  const start = '\ufeff{\r\n\t// mine\r\n\t"hooks": { "BeforeTool": [ /* 守卫 */ { "hooks": [] },';
  t.write(".hookrail/settings.json", `${start}\r\n\t] }\r\n}\r\n`);
  await t.cli(["add", "dangerous-commands"]);
  const after = t.read(".hookrail/settings.json");
  expect([after.startsWith(start), /[^\r]\n/.test(after)]).toEqual([true, false]);
  expect((await t.load()).inspect().hooks.map(({ name }) => name)).toEqual(["dangerous-commands"]);
});

test.each([
  ["{ oops", ["audit-log"], /settings\.json:1:3.*Nothing was changed/],
  ['{ "hooks": { "BeforeTool": {} } }', ["audit-log"], /must be a list/],
  ["{}", ["audit-log", "test-gat"], /Did you mean "test-gate"/],
])("with %j, adding %j is refused and nothing is written", async (settings, names, message) => {
  const t = scratch();
  t.write(".hookrail/settings.json", settings);
  expect(await t.cli(["add", ...names])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect([readdirSync(t.path(".hookrail")), t.read(".hookrail/settings.json")]).toEqual([["settings.json"], settings]);
});

test("a user's recipes guard every project at once, under any agent's tool names", async () => {
  const t = scratch();
  await t.cli(["add", "--user", "dangerous-commands", "protected-paths"]);
  const session = (await t.load()).openSession();
  const decide = async (tool_name: string, tool_input: any) =>
    (await session.fire("BeforeTool", { tool_name, tool_input })).decision;
  expect(await decide("Bash", { command: "git reset --hard" })).toBe("deny");
  expect(await decide("ReadFile", { path: ".env" })).toBe("deny");
  expect(await decide("Exec", { command: "git status && rm -rf dist" })).toBe("continue");
  expect(statSync(t.path("~/.hookrail")).mode & 0o077).toBe(0);
});

test("a guard with a misspelt option fails closed", async () => {
  const session = await sessionWith(scratch(), "dangerous-commands", (source) => source.replace("allow:", "alow:"));
  expect(await session.fire("BeforeTool", shellCall("ls"))).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining('"alow"'),
  });
});

test("secret-masking masks a result, and keeps the masks from being written back", async () => {
  const t = scratch();
  const session = await sessionWith(t, "secret-masking", (source) => source.replace("[]", "[/acme_\\d+/]"));
  const after = async (tool_response: unknown) =>
    (await session.fire("AfterTool", { ...shellCall("cat a"), tool_response })).input.tool_response;
  expect(await after({ llmContent: `a ${TOKEN} acme_1 acme_2`, returnDisplay: TOKEN })).toEqual({
    llmContent: "a [redacted] [redacted] [redacted]",
    returnDisplay: "[redacted]",
  });
  expect(JSON.stringify(await after({ stdout: "fine", stderr: TOKEN }))).not.toContain(TOKEN);
  expect(await after("nothing here")).toBe("nothing here");
  t.write("config", TOKEN);
  const write = async (file_path: string) =>
    (await session.fire("BeforeTool", { tool_name: "write_file", tool_input: { file_path, content: "[redacted]" } }))
      .decision;
  expect([await write("config"), await write("new")]).toEqual(["deny", "continue"]);
});

test("format-after-edit runs the project's formatter on the file, whatever its name", async () => {
  const t = scratch();
  t.write("package.json", { devDependencies: { prettier: "3" } });
  t.write(
    "node_modules/.bin/prettier",
    '#!/bin/sh\ngrep -q broken "$2" && { echo bad syntax >&2; exit 2; }\necho neat > "$2"',
  );
  const session = await sessionWith(t, "format-after-edit");
  const edit = async (name: string, content: string) => {
    const tool_input = { file_path: t.write(name, content), content };
    const { context } = await session.fire("AfterTool", { tool_name: "Write", tool_input, tool_response: "ok" });
    return [t.read(name), ...context];
  };
  expect(await edit("a $(b) 文.ts", "messy")).toEqual(["neat\n", expect.stringContaining("was reformatted")]);
  expect(await edit("b.ts", "broken")).toEqual(["broken", expect.stringContaining("bad syntax")]);
  expect([await edit("c.txt", "messy"), await edit("~/d.ts", "messy")]).toEqual([["messy"], ["messy"]]);
});

test("test-gate sends the agent back while the tests fail, but only after a turn that changed a file", async () => {
  const t = scratch();
  execFileSync("git", ["init", "-q"], { cwd: t.project, env: t.env });
  t.write("package.json", { scripts: { test: "test -f fixed || { echo one failure; exit 1; }" } });
  const session = await sessionWith(t, "test-gate");
  const start = () => session.fire("BeforeAgent", { prompt: "go" });
  const end = (stop_hook_active = false) => session.fire("AfterAgent", { prompt_response: "done", stop_hook_active });
  await start();
  expect(await end()).toMatchObject({ decision: "continue", warnings: [] });
  await start();
  t.write("a.js", "");
  expect(await end()).toMatchObject({ decision: "retry", reason: expect.stringContaining("one failure") });
  expect((await end(true)).decision).toBe("retry");
  t.write("fixed", "");
  expect(await end(true)).toMatchObject({ decision: "continue", warnings: [] });
});

test("audit-log appends a masked line for each event, for its owner alone", async () => {
  const t = scratch();
  const session = await sessionWith(t, "audit-log");
  await session.fire("BeforeTool", shellCall(`echo ${TOKEN}`));
  await session.fire("AfterTool", { ...shellCall("a".repeat(5000)), tool_response: { error: "no" } });
  const files = readdirSync(t.path("~/.hookrail/audit")).map((name) => `~/.hookrail/audit/${name}`);
  expect(files.flatMap((file) => t.read(file).trim().split("\n")).map((line) => JSON.parse(line))).toMatchObject([
    { v: 1, event: "BeforeTool", session: session.id, project: t.project, tool_input: { command: "echo [redacted]" } },
    { event: "AfterTool", failed: true, tool_input: { command: `${"a".repeat(2000)}…` } },
  ]);
  expect(statSync(t.path(files[0] ?? "")).mode & 0o077).toBe(0);
});

test("add and trust say when an agent's install must be run again", async () => {
  const t = scratch();
  expect((await t.cli(["add", "dangerous-commands"])).stdout).not.toMatch(/hookrail install/);
  await t.trust();
  await t.cli(["install", "claude"]);
  expect((await t.cli(["add", "secret-masking"])).stdout).toMatch(/PostToolUse.*hookrail install claude/);
  expect((await t.cli(["trust-project"])).stdout).toMatch(/PostToolUse.*hookrail install claude/);
  expect((await t.cli(["init"])).stdout).not.toMatch(/Add a hook/);
});
