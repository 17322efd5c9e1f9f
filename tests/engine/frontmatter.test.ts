import { expect, test } from "vitest";
import { open, ran } from "../support/hooks.ts";
import { scratch, shellCall } from "../support/scratch.ts";

const call = shellCall("ls");
const hook = (event: string, line: string, more = "") =>
  `  ${event}:\n    - hooks:\n        - type: command\n          command: ${line}\n${more && `          ${more}\n`}`;
const markdown = (name: string, ...hooks: string[]) =>
  `---\nname: ${name}\ndescription: Use when: a thing\n  needs doing\nhooks:\n${hooks.join("")}tools: [a\n---\nhooks: not these\n`;

test("an agent's hooks apply to its own invocation alone, even beside others", async () => {
  const t = scratch();
  t.write(
    ".qwen/agents/file-name.md",
    markdown("reviewer", hook("PreToolUse", "exit 2"), hook("SubagentStart", "echo start")),
  );
  const main = await open(t);
  const reviewer = main.enterAgent({ type: "reviewer", id: "r1" });
  const sessions = [main, reviewer, main.enterAgent({ type: "writer" }), reviewer.enterAgent({ type: "nested" })];
  const verdicts = await Promise.all(sessions.map((session) => session.fire("BeforeTool", call)));
  expect(verdicts.map(({ decision }) => decision)).toEqual(["continue", "deny", "continue", "continue"]);
  expect(ran(await main.fire("SubagentStart", { agent_id: "r1", agent_type: "reviewer" }))).toEqual(["echo start"]);
  expect(ran(await main.fire("SubagentStart", { agent_id: "w1", agent_type: "writer" }))).toEqual([]);
});

test("the main session's function hooks reach every agent, and an agent's own reach no other", async () => {
  const main = await open(scratch());
  const agent = main.enterAgent({ type: "a" });
  main.on("BeforeTool", () => {}, { name: "main" });
  agent.on("BeforeTool", () => {}, { name: "own" });
  const verdicts = await Promise.all(
    [main, agent, agent.enterAgent({ type: "b" })].map((session) => session.fire("BeforeTool", call)),
  );
  expect(verdicts.map(ran)).toEqual([["main"], ["main", "own"], ["main"]]);
});

test("Claude turns an agent's Stop into SubagentStop, and Qwen does not", async () => {
  const t = scratch();
  for (const vendor of ["claude", "qwen"])
    t.write(`.${vendor}/agents/a.md`, markdown("a", hook("Stop", `echo ${vendor}`)));
  expect(ran(await (await open(t)).fire("SubagentStop", { agent_id: "1", agent_type: "a" }))).toEqual(["echo claude"]);
});

test("a skill's hooks wait for trust and activation, and last for that session", async () => {
  const t = scratch();
  t.write(
    ".claude/skills/ship/SKILL.md",
    `\uFEFF${markdown("ship", hook("PreToolUse", "echo each"), hook("PreToolUse", '"true"', "once: true")).replaceAll("\n", "\r\n")}`,
  );
  const hooks = await t.load({ standbys: false });
  const session = hooks.openSession();
  expect(await session.fire("BeforeTool", call)).toMatchObject({ runs: [], warnings: [] });
  session.activateSkill("ship");
  expect(await session.fire("BeforeTool", call)).toMatchObject({
    runs: [],
    warnings: [{ code: "untrusted" }, { code: "untrusted" }],
  });
  await t.trust();
  expect([ran(await session.fire("BeforeTool", call)), ran(await session.fire("BeforeTool", call))]).toEqual([
    ["echo each", "true"],
    ["echo each"],
  ]);
  expect(ran(await hooks.openSession().fire("BeforeTool", call))).toEqual([]);
});

test("diagnostics point into the frontmatter", async () => {
  const t = scratch();
  t.write(
    ".claude/agents/a.md",
    markdown("a", hook("PreToolUse", "|\n            echo one\n            echo two", "timeout: soon")),
  );
  t.write(".claude/agents/b.md", '---\nhooks:\n  PreToolUse: "open\n---\n');
  const { hooks, diagnostics } = (await t.load()).inspect();
  expect(hooks[0]?.name).toBe("echo one\necho two\n");
  expect(diagnostics).toMatchObject([
    { code: "bad-field", line: 12, column: 11 },
    { code: "unreadable-file", file: t.path(".claude/agents/b.md") },
  ]);
});
