import { chmodSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bridgeDiagnostics } from "../../src/bridge/status.ts";
import { command, group, ROOT, type Scratch, scratch } from "../support/scratch.ts";
import { GUARDS, writeGuards } from "./guards.ts";
import { bridged, HOST_NAMES, install, installedCommands, writeHooks } from "./support.ts";

const eventsIn = (...args: Parameters<typeof installedCommands>) => Object.keys(installedCommands(...args)).sort();
const diagnostics = async (box: Scratch) => bridgeDiagnostics(await box.load());

test.each(HOST_NAMES)("%s: install is idempotent and names no path, and uninstall leaves nothing", async (host) => {
  const box = scratch();
  await install(box, host);
  const written = box.read(GUARDS[host].file) + box.read(".hookrail/bridge.json");
  for (const path of [box.root, ROOT, process.execPath]) expect(written).not.toContain(path);
  expect(await install(box, host, "--verify")).toMatch(/already installed.*live\. The canary was denied/s);
  expect(box.read(GUARDS[host].file) + box.read(".hookrail/bridge.json")).toBe(written);
  expect((await box.cli(["uninstall", host])).code).toBe(0);
  expect(readdirSync(box.project)).toEqual([]);
});

test.each([
  [
    "comments",
    '// mine\n{\n  "theme": "dark", // why\n  "hooks": {\n    /* none */\n    "BeforeTool": [\n      {"hooks": []} // last\n    ]\n  } // end\n}\n',
  ],
  ["a BOM, CRLF and tabs", '\uFEFF{\r\n\t"theme": "dark"\r\n}\r\n'],
  ["trailing commas", '{\n  "hooks": {\n    "AfterTool": [],\n  },\n}\n'],
  ["one line", '{"theme":"dark"}'],
  ["only a comment inside", "{\n  // later\n}\n"],
])("a file with %s is kept, and comes back byte for byte", async (_, original) => {
  const box = scratch();
  box.write(".gemini/settings.json", original);
  await install(box, "gemini");
  expect(eventsIn(box, "gemini")).toEqual(["BeforeTool"]);
  const edited = box.read(".gemini/settings.json");
  for (const comment of original.match(/\/[/*].*/g) ?? []) expect(edited).toContain(comment);
  if (original.includes("\r")) expect(edited).not.toMatch(/[^\r]\n/);
  await box.cli(["uninstall", "gemini"]);
  expect(box.read(".gemini/settings.json")).toBe(original);
});

test("a linked settings file stays a link, and keeps its mode", async () => {
  const box = scratch();
  chmodSync(box.write("~/dotfiles/claude.json", "{}\n"), 0o640);
  box.write("~/.claude/keep", "");
  symlinkSync(box.path("~/dotfiles/claude.json"), box.path("~/.claude/settings.json"));
  await install(box, "claude", "--user");
  expect(box.read("~/dotfiles/claude.json")).toContain("hookrail-bridge");
  await box.cli(["uninstall", "claude", "--user"]);
  expect(lstatSync(box.path("~/.claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(statSync(box.path("~/dotfiles/claude.json")).mode & 0o777).toBe(0o640);
});

test("a hook that someone put in our group survives uninstall", async () => {
  const box = await bridged("claude");
  const settings = JSON.parse(box.read(".claude/settings.json"));
  settings.hooks.PreToolUse[0].hooks.push(command("mine"));
  box.write(".claude/settings.json", settings);
  await box.cli(["uninstall", "claude"]);
  expect(JSON.parse(box.read(".claude/settings.json"))).toEqual({
    hooks: { PreToolUse: [{ hooks: [command("mine")] }] },
  });
});

test.each([
  ['{ "a": ', "not valid JSON"],
  ["[]", "must be a JSON object"],
  ['{ "hooks": 3 }', '"hooks" must be an object'],
  ['{ "hooks": { "BeforeTool": {} } }', "must be a list"],
  [Buffer.from('{ "a": "\xe9" }', "latin1"), "not UTF-8"],
])("nothing is written when one file is %s", async (content, problem) => {
  const box = scratch();
  box.write(".gemini/settings.json", content);
  expect(await box.cli(["install", "claude", "gemini"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(problem),
  });
  expect(readdirSync(box.project)).toEqual([".gemini"]);
});

test("misuse is named", async () => {
  const box = scratch();
  expect((await box.cli(["install", "claud"])).stderr).toContain('"claude"');
  expect((await box.cli(["install"])).stderr).toContain("not installed in any agent");
  symlinkSync(box.home, box.path("link"));
  for (const HOME of [box.home, box.path("link")])
    expect((await box.cli(["install", "claude"], { cwd: box.home, env: { HOME } })).stderr).toContain("Use --user");
});

test("--dry-run shows a diff and writes nothing", async () => {
  const box = scratch();
  expect(await install(box, "qwen", "--dry-run")).toMatch(/would be installed.*\n\+.*PreToolUse/s);
  expect([...readdirSync(box.project), ...readdirSync(box.home)]).toEqual([]);
});

test("only the events in use are registered, never for the host's own hooks", async () => {
  const box = scratch();
  writeHooks(box, { AfterAgent: "true", FileChanged: "true", BeforeModel: "true" });
  writeHooks(box, { SessionEnd: "true" }, ".claude/settings.json");
  const said = await install(box, "claude", "gemini");
  expect(eventsIn(box, "claude")).toEqual(["PostToolUse", "PreToolUse", "Stop"]);
  expect(eventsIn(box, "gemini")).toEqual(["AfterAgent", "AfterTool", "BeforeModel", "BeforeTool", "SessionEnd"]);
  expect(said).toContain("Claude Code has no such event");
});

test("it says which hooks run and what the host cannot honour, and trust is not disturbed", async () => {
  const box = scratch();
  writeGuards(box);
  await box.trust();
  const { agents } = JSON.parse(await install(box, ...HOST_NAMES, "--json"));
  const qwen = agents.find(({ agent }: any) => agent === "qwen");
  expect(qwen.hooks.map(({ dialect, heldBack }: any) => heldBack ?? dialect)).toEqual([
    "hookrail",
    "codely",
    "gemini",
    "claude",
    "dotcraft",
    "dotcraft",
  ]);
  expect(await install(box, "qwen")).toContain("PreToolUse: stop, a rewrite of the arguments (becomes a deny)");
  const hooks = await box.load();
  expect(hooks.inspect().hooks.map(({ status }) => status)).toEqual(Array(7).fill("active"));
  expect([...hooks.diagnostics, ...bridgeDiagnostics(hooks)]).toEqual([]);
});

test("the choice of dialects is recorded and kept", async () => {
  const box = scratch();
  writeGuards(box);
  await install(box, "claude", "--dialect", "gemini");
  const { agents } = JSON.parse(await install(box, "--json"));
  expect(agents[0].hooks.map(({ dialect }: any) => dialect)).toEqual(["hookrail", "gemini"]);
});

test("plain dotcraft follows the format that is in use", async () => {
  const box = scratch();
  box.write(".craft/config.json", { hooks: { events: [] } });
  await install(box, "dotcraft");
  expect(JSON.parse(box.read(".craft/config.json")).hooks.events.BeforeToolCall).toHaveLength(1);
  expect(box.exists(".craft/hooks.json")).toBe(false);
});

describe("Codely's master switch", () => {
  test("is turned on without costing the project's options their trust", async () => {
    const box = scratch();
    box.write(".hookrail/settings.json", { hooks: { mode: "strict", AfterTool: [group("*", command("true"))] } });
    await box.trust();
    for (const verb of ["install", "uninstall"]) {
      await box.cli([verb, "codely"]);
      if (verb === "install") expect(JSON.parse(box.read(".codely-cli/settings.json")).hooks.enabled).toBe(true);
      expect((await box.load()).inspect().hooks).toMatchObject([{ status: "active", policy: { strict: true } }]);
    }
  });

  test("does not make untrusted options trusted", async () => {
    const box = scratch();
    writeHooks(box, { AfterTool: "true" });
    await box.trust();
    box.write(".hookrail/settings.json", {
      hooks: { mode: "disabled", AfterTool: [group(undefined, command("true"))] },
    });
    await install(box, "codely");
    expect((await box.load()).inspect().hooks).toMatchObject([{ status: "active" }]);
  });

  test("is left off if it would wake other hooks", async () => {
    const box = scratch();
    writeHooks(box, { AfterTool: "true" }, ".codely-cli/settings.json");
    expect(await install(box, "codely")).toContain('will not call hookrail while "hooks.enabled" is not true');
  });
});

describe("check", () => {
  test("notices a new event and one that is no longer used, until install is run again", async () => {
    const box = await bridged("claude", { SessionStart: "true" });
    expect(await diagnostics(box)).toEqual([]);
    writeHooks(box, { AfterAgent: "true" });
    expect(await diagnostics(box)).toMatchObject([
      {
        code: "bridge-stale",
        message: expect.stringMatching(/Stop has no entry.*SessionStart has an entry that no hook/),
      },
    ]);
    expect((await box.cli(["check"])).stdout).toContain("is stale");
    await install(box);
    expect(await diagnostics(box)).toEqual([]);
  });

  test("notices a hook that only the other scope's install could serve", async () => {
    const box = await bridged("gemini");
    writeHooks(box, { SessionStart: "true" }, "~/.hookrail/settings.json");
    expect(await diagnostics(box)).toMatchObject([
      { code: "bridge-misses-hook", message: expect.stringContaining("gemini --user") },
    ]);
  });

  test("notices a switch, entries that would both run, and a moved state folder", async () => {
    const box = await bridged("qwen");
    box.write("~/.qwen/settings.json", { disableAllHooks: true });
    await install(box, "qwen", "--user", "--portable");
    box.env.HOOKRAIL_HOME = box.path("~/elsewhere");
    expect((await diagnostics(box)).map(({ code }) => code)).toEqual(["bridge-off", "bridge-twice", "bridge-places"]);
  });
});

test("--verify alone fails when the guard is not live, and runs no command but ours", async () => {
  const box = await bridged("gemini");
  const verify = () => box.cli(["install", "--verify"]);
  const settings = box.read(".gemini/settings.json");
  box.write(".gemini/settings.json", settings.replace("set --", "touch ran; set --"));
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringContaining("has no BeforeTool entry") });
  expect(box.exists("ran")).toBe(false);
  box.write(".gemini/settings.json", settings);
  expect((await verify()).code).toBe(0);
  rmSync(box.path("~/.hookrail/bridge"), { recursive: true });
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringContaining("hookrail was not found") });
});

test.each([
  ["claude", ""],
  ["claude", "{}"],
  ["claude", "\uFEFF{\r\n}\r\n"],
  ["qwen", '{ "hooks": {} }\n'],
  ["qwen", '{"a":1,"hooks":{"PreToolUse":[ ],"Stop":[]}}'],
  ["codely", '{\n  "hooks": {}\n}\n'],
  ["codely", '{\n  "hooks": {\n    "mode": "strict"\n  }\n}\n'],
  ["dotcraft", '{ "Hooks": { "preToolUse": [] } }'],
  ["dotcraft-events", '{ "Hooks": { "Events": [], "Enabled": true } }'],
] as const)("%s's %j is live after install, and comes back byte for byte", async (host, original) => {
  const box = scratch();
  box.write(GUARDS[host].file, original);
  await install(box, host);
  writeHooks(box, { AfterAgent: "true" });
  await install(box, host, "--verify");
  expect(await diagnostics(box)).toEqual([]);
  await box.cli(["uninstall", host]);
  expect(box.read(GUARDS[host].file)).toBe(original);
});

test("a file of hooks that does not parse costs them no entry", async () => {
  const box = await bridged("claude", { AfterAgent: "true" });
  for (const file of ["~/.gemini/settings.json", "/etc/hookrail/settings.json"]) box.write(file, "{");
  box.write(".qwen/agents/helper.md", "---\nhooks: [\n---\n");
  await install(box);
  await install(box, "claude", "--user");
  box.write(".hookrail/settings.json", '{\n "hooks": oops');
  expect(await box.cli(["install"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/settings\.json:2:11 .*Nothing was changed/),
  });
  expect(eventsIn(box, "claude")).toEqual(["PreToolUse", "Stop"]);
});

test("a hook that is skipped is listed as one that does not run", async () => {
  const box = scratch();
  box.write(".claude/settings.json", { hooks: { PreToolUse: [group("*", { type: "mcp_tool", tool: "scan" })] } });
  expect(await install(box, "gemini")).toMatch(/Hooks that do not:\n.*BeforeTool.*mcp_tool/);
});

test.each([
  ["claude", "claude-code/managed-settings.json", { allowManagedHooksOnly: true }],
  ["claude", "claude-code/managed-settings.d/10.json", { disableAllHooks: true }],
  ["gemini", "gemini-cli/settings.json", { hooksConfig: { enabled: false } }],
  ["qwen", "qwen-code/settings.json", { disableAllHooks: true }],
] as const)("--verify fails in %s when the system's %s keeps it from calling", async (host, file, settings) => {
  const box = await bridged(host);
  box.write(`/etc/${file}`, "{");
  await install(box, "--verify");
  box.write(`/etc/${file}`, settings);
  expect(await box.cli(["install", "--verify"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("would not call it"),
  });
});

test("--verify fails when the shell's greeting would spoil the answers", async () => {
  const box = await bridged("gemini");
  const env = { BASH_ENV: box.write("~/greeting.sh", "echo Good morning") };
  expect(await box.cli(["install", "--verify"], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('prints "Good morning"'),
  });
});

test.each([
  ["claude", '{\n  // mine\n  "a": 1\n}', "a comment (line 2)"],
  ["claude", '{ "a": [1,] }', "a trailing comma (line 1)"],
  ["gemini", '\uFEFF{ "a": 1 }', "a byte order mark"],
  ["qwen", '// mine\n{ "a": [1,] }', "a trailing comma (line 2)"],
] as const)("%s cannot load %j, and install, --verify and check all say so", async (host, text, problem) => {
  const box = scratch();
  box.write(GUARDS[host].file, text);
  expect(await install(box, host)).toContain(problem);
  expect(await box.cli(["install", "--verify"])).toMatchObject({ code: 1, stdout: expect.stringContaining(problem) });
  expect(await diagnostics(box)).toMatchObject([{ code: "bridge-off", message: expect.stringContaining(problem) }]);
});
