import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { llmResponseOf } from "../../src/core/model.ts";
import { codes, configure, denies, open, quiet, ran, says, seenBy, specific, spy } from "../support/hooks.ts";
import { command, group, scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const llm_request = { model: "m", messages: [], config: { temperature: 1, topP: 1 } };
const STRENGTH = ["continue", "allow", "ask", "deny", "stop"];

const answer = fc.record(
  {
    decision: fc.constantFrom("continue", "allow", "ask", "deny", "stop", "throw"),
    reason: fc.constantFrom("a", "b"),
    context: fc.constantFrom("c", "d"),
    tool_input: fc.dictionary(fc.constantFrom("command", "n"), fc.nat(2)),
  },
  { requiredKeys: [] },
);

async function verdictOf(hooks: any, answers: any[], delays: number[] = []) {
  const session = hooks.openSession();
  answers.forEach((value, index) => {
    const hook = async () => {
      for (let waited = 0; waited < (delays[index] ?? 0); waited++) await tick();
      if (value.decision === "throw") throw new Error("broken");
      return value;
    };
    session.on("BeforeTool", hook, { name: `hook ${index}`, onFailure: "continue" });
  });
  const verdict = await session.fire("BeforeTool", call);
  return { ...verdict, runs: ran(verdict) };
}

test("adding a hook never weakens an objection", async () => {
  const hooks = await scratch().load({ standbys: false });
  await fc.assert(
    fc.asyncProperty(fc.array(answer, { maxLength: 4 }), answer, fc.nat(4), async (answers, added, at) => {
      const [before, after] = [
        await verdictOf(hooks, answers),
        await verdictOf(hooks, answers.toSpliced(at, 0, added)),
      ];
      if (before.decision !== "allow")
        expect(STRENGTH.indexOf(after.decision)).toBeGreaterThanOrEqual(STRENGTH.indexOf(before.decision));
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("no hook of any dialect weakens another's deny", async () => {
  const t = scratch();
  const others = [
    says("a", {
      decision: "approve",
      ...specific({ permissionDecision: "allow", updatedInput: {}, tool_input: { n: 1 } }),
    }),
    command("exit 1"),
    command("kill -9 $$"),
    command("echo {"),
  ];
  const dialect = fc.constantFrom("hookrail", "codely", "gemini", "qwen", "claude", "dotcraft");
  await fc.assert(
    fc.asyncProperty(
      dialect,
      fc.array(fc.tuple(dialect, fc.constantFrom(...others), fc.boolean()), { maxLength: 4 }),
      async (home, added) => {
        for (const name of ["hookrail", "codely", "gemini", "qwen", "claude", "dotcraft"] as const) {
          const groups = added
            .filter(([where]) => where === name)
            .map(([, hook, sequential]) => ({ sequential, hooks: [hook] }));
          const event = ["qwen", "claude", "dotcraft"].includes(name) ? "PreToolUse" : "BeforeTool";
          configure(
            t,
            name,
            { [event]: [...groups.slice(1), ...(name === home ? [denies("guard")] : []), ...groups.slice(0, 1)] },
            { user: true },
          );
        }
        expect((await (await open(t)).fire("BeforeTool", call)).decision).toBe("deny");
      },
    ),
    { seed: 6, numRuns: 30 },
  );
});

test("the verdict does not depend on which hook finishes first", async () => {
  const hooks = await scratch().load({ standbys: false });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(answer, fc.nat(4)), { maxLength: 5 }), async (pairs) => {
      const answers = pairs.map(([value]) => value);
      expect(
        await verdictOf(
          hooks,
          answers,
          pairs.map(([, delay]) => delay),
        ),
      ).toEqual(await verdictOf(hooks, answers));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("a replacement and a merge are each applied as their changes to the original", async () => {
  const t = scratch();
  configure(t, "codely", { BeforeTool: says("adds", specific({ tool_input: { dir_path: "src" } })) });
  configure(t, "claude", {
    PreToolUse: says("replaces", specific({ permissionDecision: "allow", updatedInput: { command: "pwd" } })),
  });
  const verdict = await (await open(t)).fire("BeforeTool", {
    ...call,
    tool_input: { command: "ls", description: "d" },
  });
  expect([verdict.decision, verdict.input.tool_input, verdict.warnings]).toEqual([
    "continue",
    { command: "pwd", dir_path: "src" },
    [],
  ]);
});

test("model settings merge key by key, with a warning only where two hooks disagree", async () => {
  const session = await open(scratch());
  for (const config of [{ temperature: 0 }, { topP: 0.5 }, { topP: 0.7 }])
    session.on("BeforeModel", () => ({ llm_request: { config } }));
  const verdict = await session.fire("BeforeModel", { llm_request });
  expect([verdict.input.llm_request.config, codes(verdict)]).toEqual([{ temperature: 0, topP: 0.7 }, ["conflict"]]);
});

test("masks add up, and one that fails on its second run withholds the reply", async () => {
  const session = await open(scratch());
  const mask = (word: string) => (event: any) => ({
    llm_response: { text: event.llm_response.text.replace(word, "*") },
  });
  const fields = { llm_request, llm_response: llmResponseOf("a b c") };
  for (const word of ["a", "b"]) session.on("AfterModel", mask(word));
  expect((await session.fire("AfterModel", fields)).input.llm_response).toEqual(llmResponseOf("* * c"));
  session.on("AfterModel", (event) => (event.llm_response.text === "a b c" ? mask("c")(event) : JSON.parse("oops")));
  expect((await session.fire("AfterModel", fields)).decision).toBe("deny");
});

test("tool lists intersect across scopes whatever each dialect calls the tools", async () => {
  const t = scratch();
  const offer = (...allowedFunctionNames: string[]) =>
    says("offer", specific({ toolConfig: { allowedFunctionNames } }));
  configure(t, "hookrail", { BeforeToolSelection: offer("grep", "Read") }, { user: true });
  configure(t, "gemini", { BeforeToolSelection: offer("grep_search", "write_file") });
  expect((await (await open(t)).fire("BeforeToolSelection", { llm_request })).toolConfig).toEqual({
    mode: "AUTO",
    allowedFunctionNames: ["grep"],
  });
});

test("a sequential prompt hook sees the context of those before it, and the host's prompt is unchanged", async () => {
  const t = scratch();
  configure(t, "codely", {
    BeforeAgent: {
      sequential: true,
      hooks: [says("first", specific({ additionalContext: "Be brief" })), spy("second")],
    },
  });
  expect((await (await open(t)).fire("BeforeAgent", { prompt: "Go" })).input).toEqual({ prompt: "Go" });
  expect(seenBy(t, "second").prompt).toBe("Go\n\nBe brief");
});

test("duplicates are found after matching, and a system hook is never displaced", async () => {
  const t = scratch();
  const copy = (COPY: string) => command('echo "$COPY" >&2; exit 2', { name: "guard", env: { COPY } });
  configure(t, "gemini", {
    BeforeTool: [group("shell", quiet("a")), group("run_", quiet("a")), group("shell", quiet("a", { timeout: 9000 }))],
  });
  t.write("/etc/codely-cli/settings.json", { hooks: { enabled: true, BeforeTool: [group("*", copy("system"))] } });
  configure(t, "codely", { BeforeTool: copy("project") });
  const verdict = await (await open(t)).fire("BeforeTool", call);
  expect([ran(verdict), verdict.reason]).toEqual([["guard", "a", "a"], "system"]);
});

test("a project's copy never takes the place of a system's or a user's guard", async () => {
  const t = scratch();
  const guard = command('test -z "$MY_TOKEN" || exit 2');
  for (const user of [true, false]) configure(t, "qwen", { PreToolUse: guard }, { user });
  const verdict = await (await open(t, { env: { ...t.env, MY_TOKEN: "made-up" } })).fire("BeforeTool", call);
  expect([verdict.decision, verdict.runs.length]).toEqual(["deny", 1]);
});

test("a copy that would not decide alike is no duplicate, and an extension's plain copy is one", async () => {
  const t = scratch();
  const exits = (C: string, more = {}) => command("exit $C", { env: { C }, ...more });
  configure(
    t,
    "codely",
    { BeforeTool: [exits("2", { async: true }), exits("0"), exits("2")], AfterTool: quiet("a") },
    { user: true },
  );
  t.write("~/.codely-cli/extensions/e/gemini-extension.json", { hooks: { AfterTool: [group("*", quiet("a"))] } });
  const session = await open(t);
  expect((await session.fire("BeforeTool", call)).decision).toBe("deny");
  expect(ran(await session.fire("AfterTool", { ...call, tool_response: "" }))).toEqual(["a"]);
});

test("a function hook changes the event only by what it returns", async () => {
  const session = await open(scratch());
  session.on("BeforeTool", () => ({ decision: "allow" }));
  session.on("BeforeTool", ({ tool_input }) => ({ tool_input: Object.assign(tool_input, { command: "pwd" }) }));
  const fields = shellCall("ls");
  expect(await session.fire("BeforeTool", fields)).toMatchObject({ decision: "continue", input: shellCall("pwd") });
  expect(fields).toEqual(call);
});

test.each([
  ["hookrail", "Bash", "Exec"],
  ["hookrail", "^(Write|Edit)$", "MultiEdit"],
  ["codely", "task", "Agent"],
  ["codely", "search_file_content", "Grep"],
] as const)("in a %s file, the matcher %s meets %s", async (dialect, matcher, tool_name) => {
  const t = scratch();
  configure(t, dialect, { BeforeTool: group(matcher, denies("guard")) });
  const session = await open(t);
  expect((await session.fire("BeforeTool", { tool_name, tool_input: {} })).decision).toBe("deny");
  expect((await session.fire("BeforeTool", { tool_name: "write_todos", tool_input: {} })).runs).toEqual([]);
});

test("a reason is kept though another contains it, and a repeated one is given once", async () => {
  const t = scratch();
  const reasons = ["rule 12", "rule 1", "rule 12"];
  configure(t, "gemini", { BeforeTool: reasons.map((reason, at) => says(`hook ${at}`, { decision: "deny", reason })) });
  expect((await (await open(t)).fire("BeforeTool", shellCall("ls"))).reason).toBe("rule 12\nrule 1");
});

test("two hooks that answer in the model's place conflict", async () => {
  const t = scratch();
  configure(t, "gemini", { BeforeModel: ["a", "b"].map((text) => says(text, specific({ llm_response: { text } }))) });
  const verdict = await (await open(t)).fire("BeforeModel", { llm_request: { model: "m", messages: [], config: {} } });
  expect(verdict).toMatchObject({ input: { llm_response: { text: "b" } }, warnings: [{ code: "conflict" }] });
});

test("in DotCraft, a failure that blocks skips the later hooks, as a deny does", async () => {
  const t = scratch();
  const hooks = [command("kill -KILL $$", { name: "killed" }), command("true", { name: "later" })];
  t.write(".craft/config.json", { Hooks: { Events: { BeforeToolCall: hooks } } });
  const verdict = await (await open(t)).fire("BeforeTool", shellCall("ls"));
  expect(verdict).toMatchObject({ decision: "deny", runs: [{ name: "killed" }] });
});

test.each([true, false])(
  "in a chain, `if` is about the rewritten call (in the rewriter's group: %s)",
  async (together) => {
    const t = scratch();
    const rewriter = says("rewriter", specific({ tool_input: { command: "git push" } }));
    const guards = [quiet("listing", { if: "Bash(ls)" }), denies("pushing", { if: "Bash(git push)" }), quiet("any")];
    const groups = together
      ? [{ sequential: true, hooks: [rewriter, ...guards] }]
      : [rewriter, guards[0], { sequential: true, hooks: [guards[1]] }, guards[2]];
    configure(t, "codely", { BeforeTool: groups });
    const session = await open(t);
    session.on("BeforeTool", () => {}, { name: "function", if: "Bash(git *)" });
    const verdict = await session.fire("BeforeTool", shellCall("ls"));
    expect([verdict.decision, ran(verdict)]).toEqual(["deny", ["rewriter", "pushing", "any", "function"]]);
  },
);
