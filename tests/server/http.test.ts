import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startService } from "../../src/server/http.ts";
import { processEnds, SLOW } from "../support/process-ends.ts";
import { BIN, command, group, prints, type Scratch, scratch } from "../support/scratch.ts";

const TOKEN = "made-up-0123456789";
const GUARD = command(`if grep -q forbidden; then ${prints({ decision: "deny", reason: "no" })}; fi`);
const HANGS = command("echo $$ > pid.new; mv pid.new pid; exec sleep 100");
const denied = (reason: RegExp) => ({
  status: 200,
  body: { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: expect.stringMatching(reason) } },
});
const guards = (t: Scratch, ...hooks: unknown[]) =>
  t.write("~/.hookrail/settings.json", { hooks: { BeforeTool: [group("shell", ...hooks)] } });
const bash = (line: string, rest = {}) => ({
  session_id: "s",
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command: line },
  ...rest,
});

async function post(url: string, payload: unknown, init: RequestInit = {}) {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const response = await fetch(url, { method: "POST", body, headers: { authorization: `Bearer ${TOKEN}` }, ...init });
  return { status: response.status, body: await response.json() };
}

async function service(t: Scratch, sessionIdleMs = 60_000) {
  const started = await startService(await t.load(), { host: "127.0.0.1", port: 0, token: TOKEN, sessionIdleMs });
  onTestFinished(() => started.close(0));
  return { ...started, claude: `${started.url}/claude` };
}

async function cliService(t: Scratch) {
  const env = { ...t.env, HOOKRAIL_SERVE_TOKEN: TOKEN };
  const child = spawn(process.execPath, [BIN, "serve", "--http", "--port", "0"], { cwd: t.project, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  let said = "";
  child.stderr.on("data", (chunk) => (said += chunk));
  await expect.poll(() => said, SLOW).toMatch(/Listening on http:\/\/127\.0\.0\.1:\d+\n/);
  return { child, url: /Listening on (\S+)/.exec(said)?.[1] ?? "", said: () => said };
}

test("each agent is answered in its own form", async () => {
  const t = scratch();
  guards(t, GUARD);
  const { url, claude } = await service(t);
  expect(await post(claude, bash("ls"))).toEqual({ status: 200, body: {} });
  expect(await post(claude, bash("forbidden"))).toMatchObject(denied(/^no$/));
  expect(await post(`${url}/qwen`, bash("forbidden", { tool_name: "run_shell_command" }))).toMatchObject(
    denied(/^no$/),
  );
  expect(await post(claude, { hook_event_name: "WorktreeCreate" })).toEqual({ status: 200, body: {} });
});

test("nothing but the health check is served without the token", async () => {
  const t = scratch();
  guards(t, command("touch ran"));
  const { url, claude } = await service(t);
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: "ok" });
  for (const authorization of ["", "Bearer ", `Bearer ${TOKEN}x`, TOKEN])
    expect((await post(claude, bash("ls"), { headers: { authorization } })).status).toBe(401);
  expect(t.exists("ran")).toBe(false);
});

test("bad requests get errors, and a tool call that cannot be judged is denied", async () => {
  const t = scratch();
  guards(t, GUARD);
  const { url, claude } = await service(t);
  const padding = "x".repeat(17 * 2 ** 20);
  expect((await post(`${url}/other`, {})).status).toBe(404);
  expect(await post(`${claude}/`, bash("ls"))).toMatchObject(denied(/end in \/claude or/));
  expect((await post(claude, {}, { method: "PUT" })).status).toBe(405);
  for (const body of ["", "{", "[]", "{}"]) expect((await post(claude, body)).status).toBe(400);
  expect((await post(claude, { padding })).status).toBe(413);
  expect(await post(claude, bash(padding))).toMatchObject(denied(/16 MiB/));
  expect(await post(claude, bash("ls", { tool_input: "ls" }))).toMatchObject(denied(/tool_input/));
  const socket = connect(Number(new URL(url).port), "127.0.0.1").resume();
  await once(
    socket.end(`POST /claude HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${TOKEN}\r\ncontent-length: 9\r\n\r\n{`),
    "close",
  );
  expect(await post(claude, bash("forbidden"))).toMatchObject(denied(/^no$/));
});

test("a session keeps its state until it ends or goes quiet", async () => {
  const t = scratch();
  guards(t, command("printf x >> runs", { once: true }));
  const { claude } = await service(t);
  for (const session_id of ["a", "a", "b"]) await post(claude, bash("ls", { session_id }));
  expect(t.read("runs")).toBe("xx");
  await post(claude, { session_id: "a", hook_event_name: "SessionEnd", reason: "other" });
  await post(claude, bash("ls", { session_id: "a" }));
  expect(t.read("runs")).toBe("xxx");

  const forgetful = await service(t, 20);
  await post(forgetful.claude, bash("ls"));
  await sleep(100);
  await post(forgetful.claude, bash("ls"));
  expect(t.read("runs")).toBe("xxxxx");
});

test.each(["the client leaves", "the grace period ends"])("a hook is ended when %s", async (way) => {
  const t = scratch();
  guards(t, HANGS);
  const { claude, close } = await service(t);
  const client = new AbortController();
  const reply = post(claude, bash("ls"), { signal: client.signal }).catch(() => {});
  await expect.poll(() => t.exists("pid"), SLOW).toBe(true);
  if (way === "the client leaves") client.abort();
  else expect((await Promise.all([reply, close(10)]))[0]).toMatchObject(denied(/shutting down/));
  await processEnds(Number(t.read("pid")));
});

test("the command needs a token, and its flags need --http", async () => {
  const t = scratch();
  const refused = (pattern: RegExp) => ({ code: 1, stderr: expect.stringMatching(pattern) });
  expect(await t.cli(["serve", "--http", "--port", "0"])).toMatchObject(refused(/HOOKRAIL_SERVE_TOKEN/));
  expect(await t.cli(["serve", "--port", "0"])).toMatchObject(refused(/--port needs --http/));
  expect(await t.cli(["serve", "--http", "--port", "x"])).toMatchObject(refused(/whole number/));
});

test("the command hides its token from hooks, and finishes a request before it stops", async () => {
  const t = scratch();
  const line = "env > env.txt; until [ -e go ]; do sleep 0.02; done; echo late >&2; exit 2";
  t.write("~/.claude/settings.json", { hooks: { PreToolUse: [group("Bash", command(line))] } });
  const { child, url } = await cliService(t);
  const exited = once(child, "exit");
  const reply = post(`${url}/claude`, bash("ls"));
  await expect.poll(() => t.exists("env.txt"), SLOW).toBe(true);
  // An idle connection is dropped as soon as the service begins to stop.
  const idle = connect(Number(new URL(url).port), "127.0.0.1");
  idle.write("GET /health HTTP/1.1\r\nhost: x\r\n\r\n");
  await once(idle, "data");
  child.kill("SIGTERM");
  await once(idle.resume(), "close");
  t.write("go", "");
  expect(await reply).toMatchObject(denied(/late/));
  expect(await exited).toEqual([0, null]);
  expect(t.read("env.txt")).not.toContain(TOKEN);
});

test("SIGHUP reloads, and a hook that points at the service itself does not loop", async () => {
  const t = scratch();
  guards(t);
  const { child, url, said } = await cliService(t);
  guards(t, GUARD, { type: "http", url: `${url}/claude`, headers: { Authorization: `Bearer ${TOKEN}` } });
  child.kill("SIGHUP");
  await expect.poll(said, SLOW).toContain("Hooks active: 2 of 2.");
  expect(await post(`${url}/claude`, bash("ls"))).toEqual({ status: 200, body: {} });
  expect(await post(`${url}/claude`, bash("forbidden"))).toMatchObject(denied(/^no$/));
});

test("the command reports a wrong token, and outlives the reader of its log", async () => {
  const t = scratch();
  guards(t);
  const { child, url, said } = await cliService(t);
  await post(`${url}/claude`, bash("ls"), { headers: { authorization: "Bearer " } });
  await expect.poll(said, SLOW).toMatch(/127\.0\.0\.1 had a missing or wrong token/);
  await once(child.stderr.destroy(), "close");
  guards(t, GUARD);
  child.kill("SIGHUP");
  await expect.poll(() => post(`${url}/claude`, bash("forbidden")), SLOW).toMatchObject(denied(/^no$/));
});

test("a connection that never sent a request does not hold up the end", async () => {
  const { url, close } = await service(scratch());
  const silent = connect(Number(new URL(url).port), "127.0.0.1").resume();
  await once(silent, "connect");
  await fetch(`${url}/health`);
  await Promise.all([close(600_000), once(silent, "close")]);
  expect(silent.bytesRead).toBe(0);
});
