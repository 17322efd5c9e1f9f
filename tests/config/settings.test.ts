import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codes, configure, denies, FILES, open, quiet, ran } from "../support/hooks.ts";
import { command, group, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const GUARD = JSON.stringify([group(undefined, denies("guard"))]);

async function userFile(text: unknown, dialect: keyof typeof FILES = "hookrail") {
  const t = scratch();
  t.write(`~/${FILES[dialect]}`, text);
  const hooks = await t.load({ standbys: false });
  return { ...hooks.inspect(), verdict: await hooks.openSession().fire("BeforeTool", call) };
}

test.each([
  [
    "a BOM, CRLF, comments and trailing commas",
    `\uFEFF// 守卫\r\n{ "hooks": { /* all */\r\n"BeforeTool": ${GUARD},\r\n}, }\r\n`,
  ],
  ["null for what is left out", `{ "hooks": { "mode": null, "AfterTool": null, "BeforeTool": ${GUARD} } }`],
  ["events that are set aside", `{ "hooks": { "BeforeTool": ${GUARD} }, "oldHooks": { "BeforeTool": ${GUARD} } }`],
  ["comment keys", `{ "$schema": "x", "version": 1, "hooks": { "_comment": "a", "BeforeTool": ${GUARD} } }`],
])("%s read as a clean file does", async (_name, text) => {
  expect(await userFile(text)).toMatchObject({ diagnostics: [], verdict: { decision: "deny", warnings: [] } });
});

test.each([
  ["a missing comma", '{ "hooks": {\n  "a": []\n  "b": [] } }', /Expected a comma/, 3, 3],
  ["curly quotes", "{\n  “hooks”: {} }", /U\+201C/, 2, 3],
  ["a Windows path", '{ "a": "C:\\hooks" }', /backslash/, 1, 8],
  ["a list", "[]", /one object/, 1, 1],
  ["UTF-16", Buffer.from('\uFEFF{ "hooks": {} }', "utf16le"), /not UTF-8/, 1, 1],
  ["Latin-1", Buffer.from('{ "für": {} }', "latin1"), /not UTF-8/, 1, 1],
  ["a later version", '{ "version": 2 }', /Upgrade/, 1, 3],
  ["deep nesting", "[".repeat(100_000), /limit of 200/, 1, 201],
  ["too many bytes", " ".repeat(9 * 1024 * 1024), /limit of 8 MiB/, 1, 1],
])("%s is an error with its place, and a warning on the verdict", async (_name, text, message, line, column) => {
  const { diagnostics, verdict } = await userFile(text);
  expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringMatching(message), line, column }]);
  expect(codes(verdict)).toEqual(["unreadable-file"]);
});

test.each([
  ["a misspelt event", { hooks: { BeforTool: JSON.parse(GUARD) } }, /Did you mean "BeforeTool"/],
  ["another dialect's event", { hooks: { BeforeToolCall: JSON.parse(GUARD) } }, /Did you mean "BeforeTool"/],
  ["a flat entry", { hooks: { BeforeTool: [denies("guard")] } }, /Wrap it in a group/],
  ["a group that is not in a list", { hooks: { BeforeTool: JSON.parse(GUARD)[0] } }, /must be a list/],
  [
    "a list as matcher",
    { hooks: { BeforeTool: [{ matcher: ["shell"], hooks: [denies("guard")] }] } },
    /must be a string/,
  ],
  ["no type", { hooks: { BeforeTool: [group("*", { command: "true" })] } }, /Add "type"/],
  ["events outside hooks", { BeforeTool: JSON.parse(GUARD) }, /Events belong in "hooks"/],
  ["a misspelt hooks key", { Hooks: { BeforeTool: JSON.parse(GUARD) } }, /Events belong in "hooks"/],
  ["an event beside hooks", { hooks: { enabled: true }, BeforeTool: JSON.parse(GUARD) }, /Events belong in "hooks"/],
  ["another dialect's event outside hooks", { BeforeToolCall: JSON.parse(GUARD) }, /Events belong in "hooks"/],
  [
    "a whole file pasted into hooks",
    { hooks: { hooks: { PreToolUse: JSON.parse(GUARD) } } },
    /Events belong in "hooks"/,
  ],
  [
    "an event inside a group",
    { hooks: { Stop: [{ hooks: [], BeforeTool: JSON.parse(GUARD) }] } },
    /Events belong in "hooks"/,
  ],
  ["a quoted switch", { hooks: { enabled: "true" } }, /without quotes/],
])("a guard lost to %s is not lost silently", async (_name, settings, message) => {
  const { diagnostics, verdict } = await userFile(settings);
  expect(diagnostics[0]?.message).toMatch(message);
  expect(verdict.warnings[0]?.message).toMatch(message);
});

test("a bad optional field costs only itself, and a bad onFailure errs on the safe side", async () => {
  const hook = command("exit 1", { timeout: "10s", onFailure: "blok", timeout_ms: 5 });
  const { hooks, diagnostics, verdict } = await userFile({ hooks: { BeforeTool: [group("*", hook)] } }, "gemini");
  expect(hooks).toMatchObject([{ status: "active", timeoutMs: 60_000 }]);
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringMatching(/milliseconds/),
    expect.stringMatching(/"block"/),
    expect.stringMatching(/"timeout"/),
  ]);
  expect(verdict.decision).toBe("deny");
});

test("an event that is given twice loses neither list", async () => {
  const { diagnostics, verdict } = await userFile(`{ "hooks": { "BeforeTool": ${GUARD}, "BeforeTool": [] } }`);
  expect([verdict.decision, diagnostics[0]?.code]).toEqual(["deny", "repeated-key"]);
});

test("Notification is an event, though an option is spelled almost alike", async () => {
  const { hooks } = await userFile({ hooks: { notifications: false, Notification: [group("*", quiet("a"))] } });
  expect(hooks).toMatchObject([{ event: "Notification", status: "active" }]);
});

test("a timeout beyond what a timer can hold does not fire at once", async () => {
  const { verdict } = await userFile({ hooks: { BeforeTool: [group("*", command("sleep 0.1", { timeout: 1e15 }))] } });
  expect(verdict.runs).toMatchObject([{ outcome: "ok" }]);
});

test("a reload re-reads definitions but not switches, and a broken file keeps its hooks", async () => {
  const t = scratch();
  configure(t, "qwen", { PreToolUse: quiet("old") }, { user: true });
  const session = await open(t);
  const running = async () => ran(await session.fire("BeforeTool", call));
  configure(t, "qwen", { PreToolUse: quiet("new") }, { user: true, disableAllHooks: true });
  expect(await running()).toEqual(["old"]);
  await session.hooks.reload();
  expect(await running()).toEqual(["new"]);
  t.write("~/.qwen/settings.json", "{ oops");
  expect(await session.hooks.reload()).toMatchObject([{ code: "unreadable-file" }]);
  expect(await running()).toEqual(["new"]);
});

test("no settings crash the loader or the planner", async () => {
  const t = scratch();
  const keys = [
    "hooks",
    "Hooks",
    "Events",
    "BeforeTool",
    "PreToolUse",
    "BeforeToolCall",
    "Stop",
    "matcher",
    "type",
    "command",
    "timeout",
    "if",
    "env",
    "args",
    "url",
    "name",
    "enabled",
    "disabled",
    "mode",
    "__proto__",
    "constructor",
  ];
  const leaf = fc.oneof(
    fc.constantFrom("command", "http", "prompt", "module", "(", "*", "^(a+)+$", "Bash(", "", "toString"),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 5 }),
    ),
  }));
  const handler = fc.record(
    {
      type: fc.constantFrom("command", "http", "module"),
      command: leaf,
      url: leaf,
      path: leaf,
      if: leaf,
      args: value,
      env: value,
      name: leaf,
    },
    { requiredKeys: ["type"] },
  );
  const groups = fc.array(fc.oneof(value, fc.record({ matcher: leaf, hooks: fc.array(handler, { maxLength: 2 }) })), {
    maxLength: 2,
  });
  const settings = fc.oneof(
    value,
    groups.map((list) => ({ hooks: { BeforeTool: list, PreToolUse: list, Events: { BeforeToolCall: list } } })),
  );
  await fc.assert(
    fc.asyncProperty(settings, fc.nat(400), fc.boolean(), async (content, cut, whole) => {
      for (const file of [...Object.values(FILES), ".craft/config.json"])
        t.write(file, JSON.stringify(content).slice(0, whole ? undefined : cut));
      const session = (await t.load({ standbys: false })).openSession();
      for (const { line, column } of session.hooks.inspect().diagnostics)
        expect(Math.min(line, column)).toBeGreaterThan(0);
      session.explain("BeforeTool", call);
      expect((await session.fire("BeforeTool", call)).runs).toEqual([]);
    }),
    { seed: 4, numRuns: 250 },
  );
});

test.each(["SHELL", "ｓｈｅｌｌ", "Run_Shell_Command.", "glob｜shell"])(
  "the matcher %s misses, as it does for the vendor, but not silently",
  async (matcher) => {
    const { verdict } = await userFile({ hooks: { BeforeTool: [group(matcher, denies("guard"))] } }, "gemini");
    expect(verdict).toMatchObject({ decision: "continue", runs: [], warnings: [{ code: "near-miss" }] });
  },
);

test.each([
  ["config.json", { Hooks: { Enabled: true, BeforeToolCall: [denies("guard")] } }],
  ["config.json", { Hooks: { Event: { BeforeToolCall: [denies("guard")] } } }],
  ["config.json", { hooks: { PreToolUse: JSON.parse(GUARD) } }],
  ["hooks.json", { Hooks: { Events: { BeforeToolCall: [denies("guard")] } } }],
])("a guard at the wrong level of DotCraft's %s is not lost silently", async (name, settings) => {
  const t = scratch();
  t.write(`~/.craft/${name}`, settings);
  expect(codes(await (await open(t)).fire("BeforeTool", call))).toEqual(["misplaced-events"]);
});

test("a settings file may be a link, and one that leads nowhere is reported", async () => {
  const t = scratch();
  t.write("~/.gemini/other", "");
  symlinkSync(t.path("~/dotfiles.json"), t.path("~/.gemini/settings.json"));
  expect(codes(await (await open(t)).fire("BeforeTool", call))).toEqual(["unreadable-file"]);
  t.write("~/dotfiles.json", `{ "hooks": { "BeforeTool": ${GUARD} } }`);
  expect(await (await open(t)).fire("BeforeTool", call)).toMatchObject({ decision: "deny", warnings: [] });
});
