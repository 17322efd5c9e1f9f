import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { processEnds, SLOW } from "../support/process-ends.ts";
import { BIN, command, group, prints, type Scratch, scratch, shellCall } from "../support/scratch.ts";

const GUARD = command(`if grep -q forbidden; then ${prints({ decision: "deny", reason: "no" })}; fi`, {
  name: "guard",
});
const HANGS = command("echo $$ > pid; exec sleep 100");
const request = (id: unknown, method: string, params?: unknown) => ({ jsonrpc: "2.0", id, method, params });
const settings = (t: Scratch, hooks: object, rest = {}) => t.write("~/.hookrail/settings.json", { hooks, ...rest });

function serve(t: Scratch, ...args: string[]) {
  const child = spawn(process.execPath, [BIN, "serve", ...args], { cwd: t.project, env: t.env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const messages: any[] = [];
  createInterface(child.stdout).on("line", (line) => messages.push(JSON.parse(line)));
  let lastId = 0;
  function send(method: string, params?: unknown) {
    child.stdin.write(`${JSON.stringify(request(++lastId, method, params))}\n`);
    return lastId;
  }
  async function answerTo(id: number) {
    const find = () => messages.find((message) => message.id === id);
    await expect.poll(find, { ...SLOW, interval: 5 }).toBeDefined();
    return find();
  }
  const call = async (method: string, params?: unknown) => (await answerTo(send(method, params))).result;
  const fire = (session: string, line: string) =>
    call("fire", { session, event: "BeforeTool", fields: shellCall(line) });
  const notices = () => messages.filter(({ method }) => method === "notice").map(({ params }) => params);
  return { child, exited: once(child, "exit"), send, answerTo, call, fire, notices };
}

test("sessions fire events, keep their own state, and close", async () => {
  const t = scratch();
  settings(t, { BeforeTool: [group("shell", GUARD, command("cat > seen", { once: true }))] });
  const rpc = serve(t);
  const { session } = await rpc.call("open", { fields: { permission_mode: "plan" } });
  await rpc.call("open", { id: "other" });
  expect(await rpc.fire(session, "ls")).toMatchObject({ decision: "continue", runs: { length: 2 } });
  expect(JSON.parse(t.read("seen"))).toMatchObject({ session_id: session, permission_mode: "plan" });
  expect(await rpc.fire(session, "forbidden")).toMatchObject({ decision: "deny", reason: "no", runs: { length: 1 } });
  expect((await rpc.fire("other", "ls")).runs).toHaveLength(2);
  expect(await rpc.call("listens", { session, event: "AfterTool" })).toBe(false);
  expect(await rpc.call("close", { session })).toBeNull();
  expect((await rpc.answerTo(rpc.send("settled", { session }))).error.message).toMatch(/no open session/);
  await rpc.call("shutdown");
  expect(await rpc.exited).toEqual([0, null]);
});

test("bad input is answered, and what follows it is still served", async () => {
  const t = scratch();
  settings(t, { BeforeTool: [group("shell", GUARD)] });
  const fire = (id: string, event: string, fields: unknown) => request(id, "fire", { session: "s", event, fields });
  const lines = [
    `\uFEFF${JSON.stringify(request("open", "open", { id: "s" }))}`,
    ...[
      "{broken",
      "",
      "null",
      "[]",
      "[null]",
      `{"jsonrpc":"2.0","method":"open","id":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
    ],
    "x".repeat(65 * 2 ** 20),
    ...[
      request("twice", "open", { id: "s" }),
      request("method", "nothing"),
      request("common", "open", { fields: { cwd: 5 } }),
      request("key", "open", { session_id: "s" }),
      fire("deep", "SessionEnd", { reason: "exit", more: JSON.parse("[".repeat(300) + "]".repeat(300)) }),
      fire("event", "BeforeTol", {}),
      fire("fields", "BeforeTool", { tool_name: 1 }),
      { jsonrpc: "2.0", method: "close", params: { session: "none" } },
      [fire("good", "BeforeTool", shellCall("forbidden \u2028"))],
    ].map((message) => JSON.stringify(message)),
  ];
  const { stdout, code } = await t.cli(["serve"], { stdin: lines.join("\r\n") });
  const answers = stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line));
  const errorOf = (wanted: string) => answers.find(({ id }) => id === wanted).error;
  expect(code).toBe(0);
  expect(
    answers
      .filter(({ id }) => id === null)
      .map(({ error }) => error.code)
      .sort(),
  ).toEqual([...Array(5).fill(-32600), -32700]);
  expect(errorOf("method").code).toBe(-32601);
  expect(errorOf("common")).toEqual({ code: -32602, message: expect.stringContaining('"cwd" of the session') });
  expect(errorOf("deep").message).toMatch(/nested deeper/);
  expect(errorOf("twice").message).toMatch(/already open/);
  expect(errorOf("key")).toEqual({ code: -32602, message: expect.stringMatching(/session_id.*takes: id, fields/) });
  expect(errorOf("event")).toEqual({ code: -32602, message: expect.stringContaining('"BeforeTool"') });
  expect(errorOf("fields")).toEqual({ code: -32602, message: expect.stringContaining("tool_name") });
  expect(answers.at(-1)).toMatchObject({ id: "good", result: { decision: "deny" } });
});

test.each(["abort", "SIGTERM"])("%s ends a firing and its hook, which held up no other", async (way) => {
  const t = scratch();
  settings(t, { BeforeAgent: [group(undefined, HANGS)], BeforeTool: [group("shell", GUARD)] });
  const rpc = serve(t);
  rpc.send("open", { id: "s" });
  const id = rpc.send("fire", { session: "s", event: "BeforeAgent", fields: { prompt: "p" } });
  expect((await rpc.fire("s", "forbidden")).decision).toBe("deny");
  await expect.poll(() => t.exists("pid"), SLOW).toBe(true);
  if (way === "abort") expect(await rpc.call("abort", { id })).toBe(true);
  else rpc.child.kill("SIGTERM");
  expect((await rpc.answerTo(id)).error.code).toBe(-32800);
  await processEnds(Number(t.read("pid")));
  if (way === "SIGTERM") expect(await rpc.exited).toEqual([0, null]);
});

test("reload picks up new hooks, and --tools maps the host's names", async () => {
  const t = scratch();
  settings(t, {});
  const rpc = serve(t, "--tools", '{"sh":{"tool":"shell","args":{"line":"command"}}}');
  await rpc.call("open", { id: "s" });
  settings(t, { BeforeTool: [group("run_shell_command", GUARD)] });
  expect(await rpc.call("reload")).toEqual({ diagnostics: [] });
  const fields = { tool_name: "sh", tool_input: { line: "forbidden" } };
  expect((await rpc.call("fire", { session: "s", event: "BeforeTool", fields })).decision).toBe("deny");
  expect(await t.cli(["serve", "--tools", "[1]"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--tools takes"),
  });
});

test("notices and background results reach the client", async () => {
  const t = scratch();
  const late = command(prints({ hookSpecificOutput: { additionalContext: "later" } }), { name: "late", async: true });
  settings(t, {
    BeforeTool: [group("shell", { ...GUARD, statusMessage: "Checking" })],
    BeforeAgent: [group(undefined, late)],
  });
  const rpc = serve(t);
  await rpc.call("open", { id: "s" });
  await rpc.fire("s", "ls");
  expect(rpc.notices()).toMatchObject([
    { session: "s", type: "hook-start", statusMessage: "Checking" },
    { type: "hook-end" },
  ]);
  await rpc.call("fire", { session: "s", event: "BeforeAgent", fields: { prompt: "p" } });
  await rpc.call("settled", { session: "s" });
  expect(rpc.notices()).toContainEqual(expect.objectContaining({ type: "background", context: ["later"] }));
  expect(await rpc.call("takeBackground", { session: "s" })).toMatchObject([{ name: "late", context: ["later"] }]);
});

test("an agent's hooks hold inside it, and a skill's once it is active", async () => {
  const t = scratch();
  const frontmatter = (name: string) =>
    `---\nname: ${name}\nhooks: ${JSON.stringify({ PreToolUse: [group("Bash", command(`echo ${name} >&2; exit 2`))] })}\n---\n`;
  t.write("~/.claude/agents/reviewer.md", frontmatter("reviewer"));
  t.write("~/.claude/skills/careful/SKILL.md", frontmatter("careful"));
  const rpc = serve(t);
  await rpc.call("open", { id: "s" });
  const agent = (await rpc.call("enterAgent", { session: "s", type: "reviewer" })).session;
  expect((await rpc.fire(agent, "ls")).reason).toMatch(/reviewer/);
  expect((await rpc.fire("s", "ls")).decision).toBe("continue");
  await rpc.call("activateSkill", { session: "s", name: "careful" });
  expect((await rpc.fire("s", "ls")).reason).toMatch(/careful/);
  await rpc.call("close", { session: "s" });
  expect((await rpc.answerTo(rpc.send("settled", { session: agent }))).error).toBeDefined();
});

test("echoInput: false leaves out only an input that is unchanged", async () => {
  const t = scratch();
  const rewrite = prints({ hookSpecificOutput: { tool_input: { command: "safer" } } });
  settings(t, { BeforeTool: [group("shell", command(`if grep -q risky; then ${rewrite}; fi`))] });
  const rpc = serve(t);
  await rpc.call("open", { id: "s" });
  const fire = (line: string) =>
    rpc.call("fire", { session: "s", event: "BeforeTool", fields: shellCall(line), echoInput: false });
  expect(await fire("ls")).not.toHaveProperty("input");
  expect((await fire("risky")).input).toEqual(shellCall("safer"));
  expect((await rpc.fire("s", "ls")).input).toEqual(shellCall("ls"));
});

test("a firing that is sent right behind a shutdown starts no hook", async () => {
  const t = scratch();
  settings(t, { BeforeTool: [group("shell", command("touch ran"))] });
  const fire = request(3, "fire", { session: "s", event: "BeforeTool", fields: shellCall("ls") });
  const batch = [request(1, "open", { id: "s" }), request(2, "shutdown"), fire];
  const { stdout } = await t.cli(["serve"], { stdin: `${JSON.stringify(batch)}\n` });
  expect(JSON.parse(stdout)[2].error.code).toBe(-32800);
  expect(t.exists("ran")).toBe(false);
});
