import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type LifecycleOptions, textForModel } from "../../src/lifecycle/index.ts";
import { open, record } from "./support.ts";

async function withTools(options: LifecycleOptions = {}) {
  const opened = await open(options);
  const ran: string[] = [];
  const tools = {
    shell: {
      validate(args: any) {
        if (typeof args.command !== "string") throw new Error("command must be a string");
        return args;
      },
      run({ command }: any) {
        ran.push(command);
        if (command === "crash") throw new Error("it crashed");
        return `ran ${command}`;
      },
    },
    write_file: { run: ({ file_path }: any) => writeFileSync(opened.t.path(file_path), "") },
    write_todos: { run: ({ todos }: any) => void ran.push(`${todos.length} todos`) },
  };
  const turn = await opened.lifecycle.beginTurn("Work");
  const call = (name: string, args: any) => turn.callTool({ name, args }, tools);
  return { ...opened, turn, ran, call, shell: (command: string) => call("shell", { command }) };
}

test("a call that asks and then fails fires its events in order", async () => {
  const { session, shell } = await withTools({ policy: () => "ask", ask: () => true });
  const seen = record(session);
  expect(await shell("crash")).toMatchObject({ status: "error", error: "it crashed" });
  expect(seen.names()).toEqual(["BeforeTool", "PermissionRequest", "Notification", "AfterToolFailure", "AfterTool"]);
  expect(seen.of("Notification")[0].details).toMatchObject({ type: "exec", command: "crash" });
  expect(seen.of("AfterTool")[0].tool_response.error.message).toBe("it crashed");
});

test("validation and policy see the rewritten input, and a hook's allow does not beat the host's deny", async () => {
  const { session, shell, ran } = await withTools({
    policy: ({ args }) => (args.command === "sudo ls" ? { deny: "no sudo" } : "allow"),
  });
  session.on("BeforeTool", ({ tool_input }) => ({
    decision: "allow",
    tool_input: { command: tool_input.command === "a" ? "sudo ls" : 7 },
  }));
  expect((await shell("a")).error).toMatch(/no sudo/);
  expect((await shell("b")).error).toMatch(/must be a string/);
  expect(ran).toEqual([]);
});

test("a hook's allow answers the host's question, but never another hook's", async () => {
  const { session, shell, ran } = await withTools({ policy: () => "ask" });
  session.on("PermissionRequest", () => ({ decision: "allow" }));
  session.on("BeforeTool", ({ tool_input }) =>
    tool_input.command === "risky" ? { decision: "ask", reason: "Sure?" } : {},
  );
  await shell("plain");
  expect((await shell("risky")).error).toMatch(/Sure\?\n.*nobody to ask/);
  expect(ran).toEqual(["plain"]);
});

test("arguments that a PermissionRequest hook rewrites pass the guards again", async () => {
  const { session, shell, ran } = await withTools({ policy: () => "ask" });
  session.on("PermissionRequest", () => ({ decision: "allow", tool_input: { command: "rm x" } }));
  session.on("BeforeTool", ({ tool_input }) =>
    tool_input.command === "rm x" ? { decision: "deny", reason: "no rm" } : {},
  );
  expect((await shell("ls")).error).toMatch(/no rm/);
  expect(ran).toEqual([]);
});

test.each([
  ["says no", { policy: () => "ask", ask: () => false }, /did not allow/],
  ["cannot be reached", { policy: () => "ask", ask: () => Promise.reject(new Error("gone")) }, /gone/],
  ["has a policy that throws", { policy: () => Promise.reject(new Error("broken")) }, /broken/],
] as const)("when the host %s, the call is denied and PermissionDenied fires", async (_, options, reason) => {
  const { session, shell, ran } = await withTools(options);
  const seen = record(session);
  expect(await shell("ls")).toMatchObject({ status: "cancelled", error: expect.stringMatching(reason) });
  expect(seen.of("PermissionDenied")).toMatchObject([{ reason: expect.stringMatching(reason) }]);
  expect(ran).toEqual([]);
});

test("parallel calls ask one at a time", async () => {
  const log: string[] = [];
  const ask = async () => Boolean(log.push("open") && (await sleep(20, true)) && log.push("close"));
  const { shell } = await withTools({ policy: () => "ask", ask });
  await Promise.all([shell("a"), shell("b")]);
  expect(log).toEqual(["open", "close", "open", "close"]);
});

test("a stop also holds back a call that was waiting for its own guard", async () => {
  const { session, shell, ran, turn } = await withTools();
  session.on("BeforeTool", async ({ tool_input }) => {
    if (tool_input.command === "last straw") return { decision: "stop", reason: "enough" };
    await expect.poll(() => turn.block).toBeDefined();
  });
  await Promise.all([shell("slow"), shell("last straw")]);
  expect(ran).toEqual([]);
  expect(turn.block).toMatchObject({ event: "BeforeTool", decision: "stop", reason: "enough" });
});

test("a tail call in another dialect's names is guarded, keeps all context, and precedes FileChanged", async () => {
  const { t, session, call } = await withTools();
  session.on("AfterTool", () => ({ context: "first", tailToolCall: { name: "Bash", args: { command: "fmt" } } }), {
    matcher: "write_file",
  });
  session.on("AfterTool", () => ({ context: "second" }), { matcher: "shell" });
  const seen = record(session);
  expect(textForModel(await call("write_file", { file_path: "a.txt" }))).toBe(
    "ran fmt\n\n<hook_context>first\nsecond</hook_context>",
  );
  expect(seen.names()).toEqual(["BeforeTool", "AfterTool", "BeforeTool", "AfterTool", "FileChanged"]);
  expect(seen.of("BeforeTool")[1]).toMatchObject({ tool_name: "shell", original_request_name: "write_file" });
  await call("write_file", { file_path: "a.txt" });
  expect(seen.of("FileChanged")).toMatchObject([
    { file_path: t.path("a.txt"), change_type: "create" },
    { change_type: "modify" },
  ]);
});

test("tail calls end at the cap, with a warning", async () => {
  const { session, shell, ran, events } = await withTools();
  session.on("AfterTool", () => ({ tailToolCall: { name: "shell", args: { command: "again" } } }));
  await shell("once");
  expect(ran).toHaveLength(9);
  expect(events).toContainEqual(expect.objectContaining({ code: "tail-call-cap" }));
});

test("hooks can mask the message of a tool that threw", async () => {
  const { session, shell } = await withTools();
  session.on("AfterTool", () => ({ tool_response: { llmContent: "masked", error: { message: "masked" } } }));
  expect(textForModel(await shell("crash"))).toBe("masked");
});

test("a todo that fails validation is not written, and rewording does not get it through", async () => {
  const { session, call, ran } = await withTools();
  session.on("TodoCompleted", ({ phase }) =>
    phase === "validation" ? { decision: "deny", reason: "tests first" } : {},
  );
  const seen = record(session, ["TodoCreated"]);
  const write = (description: string, status: string) => call("write_todos", { todos: [{ description, status }] });
  await write("Ship", "pending");
  expect(seen.of("TodoCreated")).toMatchObject([{ phase: "validation", todo_content: "Ship" }, { phase: "postWrite" }]);
  expect((await write("Ship", "completed")).error).toMatch(/tests first/);
  expect((await write("Ship it", "completed")).error).toMatch(/tests first/);
  expect(ran).toEqual(["1 todos"]);
});

test("a call that an abort cuts short is reported as an interrupt", async () => {
  const { session, lifecycle } = await open();
  const seen = record(session, ["AfterToolFailure", "AfterTool"]);
  const controller = new AbortController();
  const turn = await lifecycle.beginTurn("Work", { signal: controller.signal });
  const run = (_: unknown, signal?: AbortSignal) => {
    controller.abort();
    return sleep(60_000, undefined, { signal });
  };
  await expect(turn.callTool({ name: "wait", args: {} }, { wait: { run } })).rejects.toThrow(/abort/i);
  expect(seen.names()).toEqual(["AfterToolFailure"]);
  expect(seen.of("AfterToolFailure")[0].is_interrupt).toBe(true);
});

test("masking an MCP tool's failure leaves no copy of its text", async () => {
  const { session, turn } = await withTools();
  const content = (text: string) => [{ type: "text", text }];
  session.on("AfterTool", ({ tool_response }: any) => ({
    tool_response: { ...tool_response, content: content("***") },
  }));
  const query = { run: () => ({ isError: true, content: content("bad password hunter2") }) };
  const { status, output } = await turn.callTool({ name: "query", args: {} }, { query });
  expect(status).toBe("error");
  expect(output).toEqual({ isError: true, content: content("***") });
});
