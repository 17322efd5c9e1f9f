import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { llmResponseOf } from "../../src/core/model.ts";
import { BIN, command, group, ROOT, type Scratch, scratch, shellCall } from "../support/scratch.ts";

const GUARD = `import { defineHook } from "hookrail/hook";
export default defineHook({
  async BeforeTool({ hook_event_name, tool_name, tool_input: { command } }) {
    console.log('{"decision":"allow"}');
    if (command === "forbidden") return { decision: "deny", reason: hook_event_name + " " + tool_name };
    if (command === "rewrite") return { tool_input: { command: "safer" } };
    if (command === "throw") throw new Error("oops");
    if (command === "exit") process.exit(0);
    if (command === "crash") await new Promise(() => setTimeout(() => { throw new Error("oops"); }));
    if (command === "nonsense") return { decision: "denied?" };
    if (command === "hang") for (;;);
    setInterval(() => {}, 1000);
  },
  FileChanged: ({ file_path }) => ({ message: "changed " + file_path }),
  AfterAgent({ prompt_response }) {
    if (prompt_response === "throw") throw new Error("oops");
    return { decision: "retry", reason: "go on" };
  },
});`;

const common = { session_id: "s", transcript_path: "", cwd: "/" };
const stamped = { ...common, timestamp: "2026-01-01T00:00:00Z" };
const PAYLOADS: Record<string, (line: string) => object> = {
  claude: (line) => ({ ...common, hook_event_name: "PreToolUse", ...shellCall(line), tool_name: "Bash" }),
  qwen: (line) => ({ ...stamped, hook_event_name: "PreToolUse", permission_mode: "default", ...shellCall(line) }),
  gemini: (line) => ({ ...stamped, hook_event_name: "BeforeTool", ...shellCall(line) }),
  codely: (line) => ({ ...stamped, hook_event_name: "BeforeTool", permission_mode: "default", ...shellCall(line) }),
  dotcraft: (line) => ({ hookEventName: "PreToolUse", sessionId: "s", toolName: "Exec", toolArgs: { command: line } }),
  "dotcraft-events": (line) => ({
    event: "BeforeToolCall",
    sessionId: "s",
    toolName: "Exec",
    arguments: { command: line },
  }),
};

function install(t: Scratch) {
  mkdirSync(t.path("node_modules"));
  symlinkSync(ROOT, t.path("node_modules/hookrail"));
}

async function node(t: Scratch, args: string[], payload: unknown) {
  const child = spawn(process.execPath, args, { cwd: t.project, env: t.env });
  child.stdin.on("error", () => {}).end(typeof payload === "string" ? payload : JSON.stringify(payload));
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stderr, said: stdout.startsWith("{") ? JSON.parse(stdout) : stdout };
}

const blocked = (reason: RegExp) => ({ code: 2, stderr: expect.stringMatching(reason) });

describe.each([
  ["hookrail exec guard.ts", "guard.ts", [BIN, "exec"]],
  ["node guard.mjs", "guard.mjs", []],
])("%s", (_name, file, launcher) => {
  function setUp(source = GUARD) {
    const t = scratch();
    t.write(file, source);
    if (launcher.length === 0) install(t);
    return (payload: unknown) => node(t, [...launcher, file], payload);
  }

  test.each(Object.keys(PAYLOADS))("guards %s, and sees our names", async (agent) => {
    const run = setUp();
    expect(await run(PAYLOADS[agent]("forbidden"))).toMatchObject(
      blocked(/^(?!.*allow).*BeforeTool run_shell_command/s),
    );
    expect(await run(PAYLOADS[agent]("ls"))).toEqual({ code: 0, said: {}, stderr: '{"decision":"allow"}\n' });
  });

  test("rewrites in each agent's form", async () => {
    const run = setUp();
    expect((await run(PAYLOADS.claude("rewrite"))).said.hookSpecificOutput.updatedInput).toEqual({ command: "safer" });
    expect((await run(PAYLOADS.gemini("rewrite"))).said.hookSpecificOutput.tool_input).toEqual({ command: "safer" });
  });

  test.each([
    ["throw", /threw: oops/],
    ["exit", /exit/],
    ["crash", /crashed: oops/],
    ["nonsense", /unknown decision/],
  ])("a guard's %s denies", async (line, reason) => {
    expect(await setUp()(PAYLOADS.claude(line))).toMatchObject(blocked(reason));
  });

  test("so do a missing handler, a module that fails to load, and input that cannot be read", async () => {
    const start = 'import { defineHook } from "hookrail/hook"; export default defineHook({ AfterTool() {} });';
    expect(await setUp(start)(PAYLOADS.claude("ls"))).toMatchObject(blocked(/no handler for BeforeTool/));
    expect(await setUp(`${start} throw new Error("oops");`)(PAYLOADS.claude("ls"))).toMatchObject(blocked(/oops/));
    expect(await setUp()("{")).toMatchObject(blocked(/not a JSON object/));
  });

  test("at the end of a turn it can send the agent back, and a throw does not", async () => {
    const run = setUp();
    const stop = (words: string) => run({ ...common, hook_event_name: "Stop", last_assistant_message: words });
    expect((await stop("done")).said).toEqual({ decision: "block", reason: "go on" });
    expect((await stop("throw")).said).toEqual({ systemMessage: expect.stringContaining("threw: oops") });
  });

  test("where the agent's event is two of ours, one handler is enough", async () => {
    const run = setUp();
    const after = { ...common, hook_event_name: "PostToolUse", tool_response: {} };
    const write = { ...after, tool_name: "Write", tool_input: { file_path: "/a", content: "" } };
    expect((await run(write)).said).toEqual({ systemMessage: "changed /a" });
    expect(await run({ ...after, tool_name: "Bash", tool_input: {} })).toEqual({ code: 0, said: "", stderr: "" });
  });
});

test("exec denies when the guard hangs or is missing", async () => {
  const t = scratch();
  t.write("guard.mjs", GUARD);
  const exec = (...args: string[]) => node(t, [BIN, "exec", ...args], PAYLOADS.claude("hang"));
  expect(await exec("guard.mjs", "--timeout", "1")).toMatchObject(blocked(/timed out/));
  expect(await exec("none.ts")).toMatchObject(blocked(/cannot find its module/));
});

test("a module that is imported does not read stdin", async () => {
  const t = scratch();
  install(t);
  t.write("guard.mjs", GUARD);
  t.write("main.mjs", 'import hook from "./guard.mjs"; console.log(Object.keys(hook)[0]);');
  expect(await node(t, ["main.mjs"], "")).toEqual({ code: 0, said: "BeforeTool\n", stderr: "" });
});

test("the engine gives one file the same verdicts as a module and as a command, once it is trusted", async () => {
  const t = scratch();
  t.write("guard.ts", GUARD);
  const asCommand = command(`node "${BIN}" exec guard.ts`);
  for (const hook of [{ type: "module", path: "guard.ts" }, asCommand]) {
    t.write(".hookrail/settings.json", { hooks: { BeforeTool: [group("shell", hook)] } });
    await t.trust();
    const session = (await t.load()).openSession();
    const fire = (line: string) => session.fire("BeforeTool", { ...shellCall(line), tool_name: "Bash" });
    expect(await fire("forbidden")).toMatchObject({ decision: "deny", reason: "BeforeTool run_shell_command" });
    expect(await fire("rewrite")).toMatchObject({ decision: "continue", input: { tool_input: { command: "safer" } } });
    expect((await fire("throw")).decision).toBe("deny");
  }
});

test("an edited module asks until it is trusted again, and then runs anew", async () => {
  const t = scratch();
  const version = (message: string) =>
    t.write(
      "guard.mjs",
      `export const BeforeTool = () => ({ message: "${message}" + (process.env.API_TOKEN ?? "") });`,
    );
  version("first");
  t.write(".hookrail/settings.json", {
    hooks: { BeforeTool: [group("shell", { type: "module", path: "guard.mjs" })] },
  });
  await t.trust();
  const session = (await t.load({ env: { ...t.env, API_TOKEN: "made-up" } })).openSession();
  const fire = () => session.fire("BeforeTool", shellCall("ls"));
  expect((await fire()).messages).toEqual(["first"]);
  version("second");
  expect(await fire()).toMatchObject({ decision: "ask", messages: [] });
  await t.trust();
  expect((await fire()).messages).toEqual(["second"]);
});

test("a mistyped option refuses the call", async () => {
  const t = scratch();
  t.write("guard.mjs", GUARD);
  for (const flag of ["--timeout=0.5", "--agent=cloud", "--jsno"]) {
    expect(await node(t, [BIN, "exec", "guard.mjs", flag], PAYLOADS.claude("ls"))).toMatchObject(blocked(/error/));
  }
  expect((await node(t, [BIN, "exec", "--help"], "")).code).toBe(0);
});

test("a module sees each of Gemini CLI's chunks once", async () => {
  const t = scratch();
  t.write(
    "mark.mjs",
    "export const AfterModel = (event) => ({ llm_response: { text: event.llm_response.text + '!' } });",
  );
  const chunk = { llm_request: { model: "m", messages: [] }, llm_response: llmResponseOf("hi") };
  const { said } = await node(t, [BIN, "exec", "mark.mjs"], { ...stamped, hook_event_name: "AfterModel", ...chunk });
  expect(said.hookSpecificOutput.llm_response.text).toBe("hi!");
});
