import { describe, expect, test } from "vitest";
import { EVENT_NAMES } from "../../src/core/events.ts";
import { TOOL_KINDS } from "../../src/core/tool-table.ts";
import { PROTOCOLS } from "../../src/dialects/index.ts";
import { dryRun, mockInput, testHook } from "../../src/manage/index.ts";
import { mockArguments } from "../../src/manage/mock-events.ts";
import { scriptedModel } from "../support/model.ts";
import { command, group, prints, scratch, shellCall } from "../support/scratch.ts";
import { json, PROJECT, ran, spy, USER } from "./support.ts";

describe("test", () => {
  test("every event has mock input, and what is shown is exactly what the hook read", async () => {
    const t = scratch();
    const entries = EVENT_NAMES.map((event) => [event, [group(undefined, command("cat >&2", { name: event }))]]);
    t.write(USER, { hooks: Object.fromEntries(entries) });
    const hooks = await t.load({ standbys: false });
    expect(EVENT_NAMES).toHaveLength(28);
    for (const event of EVENT_NAMES) {
      const { run, passedBy } = await testHook(hooks, event, { event });
      expect([event, run.stderr, run.exitCode, passedBy]).toEqual([event, run.stdin, 0, undefined]);
      expect(JSON.parse(run.stdin)).toMatchObject(mockInput(hooks, event));
    }
  });

  test("every vendor's name for an event is accepted", async () => {
    const hooks = await scratch().load();
    for (const [name, { event }] of [...PROTOCOLS.values()].flatMap(({ events }) => Object.entries(events))) {
      expect([name, (await dryRun(hooks, name)).event]).toEqual([name, event]);
    }
  });

  test.each([
    ["PreToolUse", "Write|Edit", { tool_name: "Write", tool_input: { content: expect.any(String) } }],
    ["PreToolUse", "Web.*", { tool_name: "WebFetch" }],
    ["PreToolUse", "mcp__github__.*", { tool_name: "mcp__github__example" }],
    ["PostToolUseFailure", "Read", { tool_name: "Read", error: expect.any(String) }],
    ["SessionStart", "compact", { source: "compact" }],
    ["SubagentStop", "Plan", { agent_type: "Plan" }],
  ])("mock input for %s suits the matcher %s", async (event, matcher, payload) => {
    const t = scratch();
    t.write("~/.claude/settings.json", { hooks: { [event]: [group(matcher, command("true"))] } });
    const { run, passedBy } = await testHook(await t.load(), "1", { event });
    expect(JSON.parse(run.stdin)).toMatchObject(payload);
    expect(passedBy).toBeUndefined();
  });

  test("the tool and its arguments follow each other", async () => {
    const t = scratch();
    const hooks = await t.load({ tools: { save: { tool: "write_file", args: { where: "file_path" } } } });
    const call = (overrides: any) => mockInput(hooks, "BeforeTool", overrides);
    expect(call({ tool_input: { old_string: "a" } })).toEqual({
      tool_name: "replace",
      tool_input: { old_string: "a" },
    });
    expect(call({ tool_name: "save" }).tool_input).toHaveProperty("where");
    expect(call({ tool_name: "ReadFile" }).tool_input).toHaveProperty("path");
    expect(call({ tool_name: "unknown" }).tool_input).toEqual({});
    expect(Object.keys(mockArguments(t.project)).sort()).toEqual(TOOL_KINDS.toSorted());
  });

  test("shows stdin, both outputs, the exit code, the reading and the rewrite, and runs no other hook", async () => {
    const t = scratch();
    const answer = { systemMessage: "made safe", hookSpecificOutput: { tool_input: { command: "ls -a" } } };
    t.write(USER, {
      hooks: { BeforeTool: [group("glob", spy("guard", `echo noted >&2; ${prints(answer)}`), spy("other"))] },
    });
    const { stdout, code } = await t.cli(["test", "guard", "PreToolUse", JSON.stringify(shellCall("ls"))]);
    expect(stdout).toMatch(/would not run it: its matcher "glob" does not fit/);
    expect(stdout).toMatch(
      /stdin +│ \{.*"command":"ls".*\n +stdout +│ \{.*\n +stderr +│ noted\n +ended +exit 0, after/,
    );
    expect(stdout).toMatch(/to user +│ made safe\n +rewritten +│ .*ls -a/);
    expect([code, ran(t)]).toEqual([0, ["guard"]]);
  });

  test("shows, and journals, what a module or a model answered", async () => {
    const t = scratch();
    const { env } = await scriptedModel('{"ok":false,"reason":"judged unsafe"}');
    t.write(
      "~/.hookrail/guard.mjs",
      'export default { BeforeTool: () => ({ decision: "deny", reason: "module says no" }) };',
    );
    const hooks = [
      { type: "module", path: "guard.mjs" },
      { type: "prompt", prompt: "Is it safe?" },
    ];
    t.write(USER, { hooks: { BeforeTool: [group(undefined, ...hooks)] } });
    expect((await t.cli(["test", "1"])).stdout).toMatch(/stdout +│ .*module says no[\s\S]*read as +deny/);
    expect((await t.cli(["test", "2"], { env })).stdout).toMatch(/stdout +│ \{"ok":false[\s\S]*read as +deny/);
    expect((await t.cli(["logs"])).stdout).toMatch(/mock input[\s\S]*module says no[\s\S]*judged unsafe/);
  });

  test("exits 0 for a deny, and 1 for a failure", async () => {
    const t = scratch();
    t.write(USER, { hooks: { BeforeTool: [group(undefined, spy("denies", "exit 2"), spy("crashes", "exit 3"))] } });
    expect(await t.cli(["test", "denies"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/read as +deny/) });
    expect(await t.cli(["test", "crashes"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/a failure/) });
  });

  test.each([
    [["test"], /Name the hook/],
    [["test", "gaurd"], /No hook has/],
    [["test", "guard"], /several hooks: #1 on BeforeTool .* #2 on AfterTool/],
    [["test", "guard", "SessionStart"], /not a hook on SessionStart/],
    [["test", "guard", "BeforTool"], /Did you mean "BeforeTool"/],
    [["test", "1", "{oops"], /not JSON/],
    [["test", "guard", "BeforeTool", "[]"], /not a JSON object/],
    [["test", "1", '{"tool_input":3}'], /"tool_input" .* must be an object/],
    [["test", "stranger"], /not trusted/],
    [["dry-run", "BeforeTool", '{"tool_name":3}'], /"tool_name" .* must be a string/],
  ])("%j is refused, and runs nothing", async (args, message) => {
    const t = scratch();
    t.write(USER, {
      hooks: { BeforeTool: [group(undefined, spy("guard"))], AfterTool: [group(undefined, spy("guard"))] },
    });
    t.write(PROJECT, { hooks: { BeforeAgent: [group(undefined, spy("stranger"))] } });
    expect(await t.cli(args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(ran(t)).toEqual([]);
  });
});

describe("dry-run", () => {
  test("gives the plan in order with reasons, and runs it only with --execute", async () => {
    const t = scratch();
    const shell = group(
      "shell",
      spy("guard", "echo no >&2; exit 2"),
      spy("git-only", "true", { if: "Bash(git *)" }),
      spy("slow", "sleep 0.3", { async: true }),
    );
    t.write(USER, { hooks: { BeforeTool: [shell, group("write_file", spy("writes"))] } });
    t.write(".qwen/settings.json", { hooks: { PreToolUse: [group(undefined, spy("stranger"))] } });
    const args = ["dry-run", "BeforeTool", JSON.stringify(shellCall("ls"))];
    expect((await json(t, ...args)).plan.map(({ hook, runs, why }: any) => [hook.name, runs, why])).toEqual([
      ["guard", true, expect.stringContaining("fits")],
      ["git-only", false, expect.stringContaining("git *")],
      ["slow", true, expect.stringContaining("fits")],
      ["writes", false, expect.stringContaining("does not fit")],
      ["stranger", false, expect.stringContaining("not trusted")],
    ]);
    expect(ran(t)).toEqual([]);
    const { stdout } = await t.cli([...args, "--execute"]);
    expect(stdout).toMatch(/Ran slow[\s\S]*Verdict: deny\n +reason +│ no/);
    expect(ran(t)).toEqual(["guard", "slow"]);
  });
});

describe("test --cases", () => {
  function guarded(cases: unknown, script = `grep -q 'rm -rf' && { echo too risky >&2; exit 2; }; true`) {
    const t = scratch();
    t.write(USER, { hooks: { BeforeTool: [group("shell", spy("guard", script))] } });
    t.write("cases.json", cases);
    return { t, run: () => t.cli(["test", "--cases", "cases.json"]) };
  }
  const rm = { event: "PreToolUse", input: shellCall("rm -rf /") };

  test("passes a table that holds, saved with a BOM, CRLF and comments", async () => {
    const full = { decision: "deny", reason: "risky", ran: ["guard"], input: { tool_input: { command: "rm -rf /" } } };
    const table = {
      version: 1,
      cases: [
        { ...rm, expect: full },
        { event: "BeforeTool", expect: "continue" },
      ],
    };
    const { run } = guarded(`\ufeff// ours\r\n${JSON.stringify(table, null, 2).replaceAll("\n", "\r\n")}`);
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining("2 passed, 0 failed") });
  });

  test("each kind of expectation can fail, and the rest still run", async () => {
    const wrong = [
      { decision: "ask" },
      { reason: "x" },
      { context: "x" },
      { message: "x" },
      { warning: "x" },
      { ran: [] },
      { input: { a: 1 } },
    ];
    const cases = wrong.map((part) => ({ ...rm, expect: { decision: "deny", ...part } }));
    const { code, stdout } = await guarded([{ ...rm, input: { tool_input: 3 }, expect: "deny" }, ...cases]).run();
    expect(stdout).toContain('Expected the decision "ask", got "deny".');
    expect(stdout).toContain("0 passed, 8 failed");
    expect(code).toBe(1);
  });

  test("a deny that comes from a crash does not pass, unless the warning is expected", async () => {
    const cases = [
      { ...rm, expect: "deny" },
      { ...rm, expect: { decision: "deny", warning: "guard" } },
    ];
    expect((await guarded(cases, "exit 1").run()).stdout).toMatch(/^FAIL[\s\S]*\npass[\s\S]*1 passed, 1 failed/);
  });

  test.each([
    ['[\n{"event":"BeforeTool",\n"expects":"deny"}]', /cases.json:3:11 "expects" is not known/],
    ['[{"event":"BeforeTool"}]', /"expect" is missing/],
    ['[{"event":"BeforeTool","expect":"block"}]', /1:33 .*"deny"/],
    ['[{"event":"BeforTool","expect":"deny"}]', /Did you mean "BeforeTool"/],
    ['{"version":2,"cases":[{"event":"Stop","expect":"retry"}]}', /1:12 .*Expected 1/],
    ["[", /1:2 Expected a closing/],
    ["", /no cases/],
  ])("%j is refused with its line, before anything runs", async (text, message) => {
    const { t, run } = guarded(text);
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(ran(t)).toEqual([]);
  });
});
