import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { call } from "../support/model.ts";
import { BIN, command, group, prints } from "../support/scratch.ts";
import { delegate, only, project, sh, spies } from "./support.ts";

test("the transcript is versioned, owner-only, and holds the reply by the time AfterAgent reads it", async () => {
  const t = await project(sh("echo hi"), "Last words.");
  await t.codely({ ...spies(["SessionStart"]), AfterAgent: only(command('cp "$CODELY_TRANSCRIPT_PATH" copy.jsonl')) });
  await t.run();
  const path = t.events()[0].transcript_path;
  expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).toEqual([0o600, 0o700]);
  const records = t
    .read("copy.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records).toMatchObject(["user", "assistant", "tool", "assistant"].map((type) => ({ version: 1, type })));

  appendFileSync(path, '{"version":1,"type":"us');
  expect((await t.run("After a crash", "--resume")).code).toBe(0);
  appendFileSync(path, '{"version":2}\n');
  expect(await t.run("Later", "--resume")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/:8 is not a version 1/),
  });
  expect(readFileSync(path, "utf8")).toMatch(/After a crash/);
});

test("an agent file gives a subagent its prompt, tools and hooks", async () => {
  const t = await project(delegate("scout"), sh("touch inner"), "Nothing.", sh("touch outer"));
  const frontmatter = [
    "name: scout",
    "description: Use when: lost",
    "tools: Bash, Read",
    "hooks:",
    "  PreToolUse:",
    "    - hooks:",
    "        - type: command",
    "          command: echo scouts only look >&2; exit 2",
  ];
  t.write(".claude/agents/one.md", `\uFEFF---\r\n${frontmatter.join("\r\n")}\r\n---\r\nYou scout.`);
  await t.own(spies(["BeforeTool"]));
  await t.run();
  expect(t.model.told(1)).toMatch(/^You scout/);
  expect(t.model.requests[1].tools.map((tool: any) => tool.function.name)).toEqual(["run_shell_command", "read_file"]);
  expect([t.exists("inner"), t.exists("outer")]).toEqual([false, true]);
  expect(t.events().map(({ agent_type, agent_id }) => [agent_type, typeof agent_id])).toEqual([
    [undefined, "undefined"],
    ["scout", "string"],
    [undefined, "undefined"],
  ]);
});

test("a stop inside a subagent ends the whole run", async () => {
  const t = await project(delegate(), sh("ls"));
  await t.own({ BeforeTool: [group("shell", command(prints({ continue: false, stopReason: "enough" })))] });
  expect(await t.run("Go", "--json")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/"blocked":\{"event":"BeforeTool","decision":"stop"/),
  });
  expect(t.model.requests).toHaveLength(2);
});

test("a skill's hooks apply once it is activated, and after a resume", async () => {
  const t = await project(sh("touch before"), call("activate_skill", { name: "careful" }), sh("touch after"));
  const hooks = { PreToolUse: [group("Bash", command("exit 2"))] };
  await t.configure(
    ".claude/skills/careful/SKILL.md",
    `---\ndescription: Go slowly\nhooks: ${JSON.stringify(hooks)}\n---\nTouch nothing.`,
  );
  await t.run();
  expect([t.exists("before"), t.exists("after"), t.model.results()[1]]).toEqual([
    true,
    false,
    expect.stringMatching(/Touch nothing/),
  ]);
  t.model.add(sh("touch resumed"));
  expect((await t.run("Go on", "--resume")).stderr).toMatch(/Denied run_shell_command/);
  expect(t.exists("resumed")).toBe(false);
});

test("a loop fires StopFailure, not AfterAgent", async () => {
  const t = await project(...Array(9).fill(sh("true")));
  await t.own(spies(["StopFailure", "AfterAgent"]));
  expect(await t.run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/in a loop/) });
  expect(t.events()).toMatchObject([{ error: "loop_detected" }]);
  expect(t.model.requests).toHaveLength(5);
});

test("the run waits for an asyncRewake hook, and answers it", async () => {
  const t = await project(sh("true"), "Finished.", "Fixed.");
  await t.configure(".claude/settings.json", {
    hooks: { PostToolUse: only(command("sleep 0.3; echo lint failed >&2; exit 2", { asyncRewake: true })) },
  });
  expect((await t.run()).stdout).toBe("Fixed.\n");
  expect(t.model.told()).toMatch(/Finished.*lint failed/s);
});

test("SIGINT ends the session in order, and it can be resumed", async () => {
  const t = await project(sh("touch started; sleep 60"));
  await t.own(spies(["AfterToolFailure", "SessionEnd"]));
  const child = spawn(process.execPath, [BIN, "run", "-p", "Go", "--yolo"], { cwd: t.project, env: t.env });
  await expect.poll(() => t.exists("started"), { timeout: 30_000 }).toBe(true);
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect(t.events()).toMatchObject([{ is_interrupt: true }, { hook_event_name: "SessionEnd", reason: "other" }]);
  await t.run("Again", "--resume");
  expect(t.model.results()).toEqual([expect.stringMatching(/interrupted/)]);
});

test("nothing outside the project reaches the model unasked, nor the API key a command", async () => {
  const t = await project();
  symlinkSync(t.write("~/diary", "PRIVATE"), t.path("AGENTS.md"));
  t.model.add(call("read_file", { file_path: t.path("~/diary") }), "Ok.", sh("env"));
  expect((await t.cli(["run"], { stdin: "From a pipe" })).stderr).toMatch(/AGENTS.md is left out/);
  expect(t.model.told()).toMatch(/From a pipe/);
  await t.run();
  expect(JSON.stringify(t.model.requests)).not.toMatch(/PRIVATE|made-up/);
});

test("a command needs no model, and a prompt says what to set", async () => {
  const t = await project();
  Object.assign(t.env, { OPENAI_MODEL: "" });
  await t.own(spies(["BeforeAgent"]));
  expect(await t.run("/hooks panel")).toMatchObject({ code: 0, stdout: expect.stringMatching(/spy +active/) });
  expect(await t.run("Hello")).toMatchObject({ code: 1, stderr: expect.stringMatching(/Set OPENAI_MODEL/) });
  expect(t.events()).toEqual([]);
});

test("text from the model cannot drive the terminal", async () => {
  const t = await project("a\u001b[2Jb");
  expect((await t.run()).stdout).toBe("a\\x1b[2Jb\n");
});

test.each([
  [["-p", " "], /prompt is empty/],
  [["Fix it"], /with -p/],
  [["-p", "/compat"], /compact/],
  [["-p", "x", "--resume"], /no session to resume/],
  [["-p", "/delete ../x"], /No session of this project/],
  [["--task", "missing.md"], /missing.md cannot be read/],
  [["-p", "x", "--compact-at", "lots"], /must be a number/],
])("run %o says what is wrong", async (args, message) => {
  const t = await project();
  expect(await t.cli(["run", ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(t.model.requests).toEqual([]);
});

test("a subagent does not get its disallowedTools", async () => {
  const t = await project(delegate("reader"), sh("touch made"));
  t.write(".claude/agents/reader.md", '---\ntools: ["*"]\ndisallowedTools: Write, Edit, Bash(rm *)\n---\nRead.');
  await t.run();
  const offered = t.model.requests[1].tools.map((tool: any) => tool.function.name);
  expect(offered).toEqual(["read_file", "glob", "grep_search", "list_directory", "write_todos"]);
  expect(t.exists("made")).toBe(false);
});

test("a context file that links to another is sent once", async () => {
  const t = await project();
  symlinkSync(t.write("AGENTS.md", "Use tabs."), t.path("CLAUDE.md"));
  await t.run();
  expect(t.model.told().match(/Use tabs/g)).toHaveLength(1);
});

test("a model's failure is explained without its key, and a reply that was cut short is said to be", async () => {
  const key = "swordfish-1234567";
  const t = await project({ status: 401, text: `bad key ${key}` }, { text: "Half", finishReason: "length" });
  const stderr = async (env: Record<string, string>) => (await t.cli(["run", "-p", "Go"], { env })).stderr;
  const failures = [
    await stderr({ OPENAI_API_KEY: key }),
    await stderr({ OPENAI_API_KEY: `${key}\nmore` }),
    await stderr({ OPENAI_BASE_URL: t.model.url.replace("//", `//me:${key}@`) }),
  ].join("");
  expect(failures).toMatch(/bad key.*status 401.*\n.*line break.*\n.*cannot hold a login/);
  expect(failures).not.toContain(key);
  expect(await stderr({})).toMatch(/cut short by its token limit/);
});

test("a signal does not wait for a SessionStart hook", async () => {
  const t = await project();
  await t.own({
    SessionStart: only(command("touch started; exec sleep 600", { timeout: "600s" })),
    ...spies(["SessionEnd"]),
  });
  const child = spawn(process.execPath, [BIN, "run", "-p", "Go"], { cwd: t.project, env: t.env });
  await expect.poll(() => t.exists("started"), { timeout: 30_000 }).toBe(true);
  child.kill("SIGTERM");
  expect((await once(child, "exit"))[0]).toBe(143);
  expect([t.order(), t.model.requests]).toEqual([["SessionEnd"], []]);
});

test("a run whose output nobody reads still ends in order, with its exit code", async () => {
  const t = await project();
  await t.own({ BeforeAgent: only(command("echo no >&2; exit 2")), ...spies(["SessionEnd"]) });
  const child = spawn(process.execPath, [BIN, "run", "-p", "Go", "--json"], { cwd: t.project, env: t.env });
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  expect([(await once(child, "exit"))[0], t.order()]).toEqual([2, ["SessionEnd"]]);
});
