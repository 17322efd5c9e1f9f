// Each of the 28 events fires from `hookrail run`, in order, and what its hook says takes effect.
import { expect, test } from "vitest";
import { EVENT_NAMES } from "../../src/core/events.ts";
import { call, together } from "../support/model.ts";
import { command, group, prints } from "../support/scratch.ts";
import { adds, delegate, only, project, sh, spies } from "./support.ts";

const MODEL = ["BeforeModel", "BeforeToolSelection", "AfterModel"];
const DONE = ["AfterTool", "PostToolBatch"];
const ORDERS = {
  task: [
    ...["SessionStart", "InstructionsLoaded", "BeforeAutomationTask", "BeforeAgent"],
    ...[...MODEL, "BeforeTool", "TodoCreated", "TodoCreated", ...DONE],
    ...[...MODEL, "BeforeTool", "AfterTool", "FileChanged", "BeforeTool", "AfterToolFailure", ...DONE],
    ...[...MODEL, "BeforeTool", "SubagentStart", ...MODEL, "SubagentStop", ...DONE],
    ...[...MODEL, "BeforeTool", "TodoCompleted", "TodoCompleted", ...DONE],
    ...[...MODEL, "MessageDisplay", "AfterAgent", "AfterAutomationTask", "SessionEnd"],
  ],
  unapproved: [
    ...["SessionStart", "UserPromptExpansion", "BeforeAgent"],
    ...[...MODEL, "BeforeTool", "PermissionRequest", "PermissionDenied", "PostToolBatch"],
    ...["BeforeModel", "BeforeToolSelection", "StopFailure", "SessionEnd"],
  ],
  compaction: ["SessionStart", "PreCompress", ...MODEL, "PostCompress", "SessionStart", "SessionEnd"],
  deletion: ["SessionStart", "SessionDelete", "SessionEnd"],
};
const denies = (reason: string) => only(command(prints({ decision: "deny", reason })));
const todos = (status: string) => call("write_todos", { todos: [{ description: "Write notes", status }] });

test("these tests, with the terminal's for Notification, cover every event", () => {
  expect(new Set([...Object.values(ORDERS).flat(), "Notification"])).toEqual(new Set(EVENT_NAMES));
});

test("a task with todos, files, a failure and a subagent", async () => {
  const t = await project(
    todos("pending"),
    together(call("write_file", { file_path: "notes.txt", content: "x" }), sh("exit 3")),
    delegate(),
    "They are fine.",
    todos("completed"),
    "All done.",
  );
  t.write("AGENTS.md", "Use tabs.");
  t.write("nightly.md", "# Nightly notes\nWrite the notes.");
  await t.own(spies());
  expect(await t.cli(["run", "--task", "nightly.md", "--yolo"])).toEqual({
    code: 0,
    stdout: "All done.\n",
    stderr: "",
  });
  expect(t.order()).toEqual(ORDERS.task);
  expect(t.model.told(0)).toMatch(/Use tabs/);
  expect(t.events("InstructionsLoaded")).toMatchObject([{ file_path: t.path("AGENTS.md"), memory_type: "project" }]);
  expect(t.events("FileChanged")).toMatchObject([{ file_path: t.path("notes.txt"), change_type: "create" }]);
  expect(t.events("SubagentStop")).toMatchObject([{ agent_type: "general-purpose", result: "They are fine." }]);
  expect(t.events("MessageDisplay").at(-1).displayed_text).toBe("All done.");
  expect(t.events("AfterAutomationTask")).toMatchObject([
    { task_id: "nightly", title: "Nightly notes", status: "completed", summary: "All done." },
  ]);
});

test("a slash command, a call that nobody can approve, and an API error", async () => {
  const t = await project(sh("touch made"), { status: 401 });
  t.write(".hookrail/commands/fix.md", "Fix $ARGUMENTS now");
  await t.own(spies());
  expect(await t.cli(["run", "-p", "/fix bug $& one"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/scripted failure/),
  });
  expect(t.order()).toEqual(ORDERS.unapproved);
  expect(t.events("UserPromptExpansion")).toMatchObject([{ command_name: "fix", prompt: "Fix bug $& one now" }]);
  expect(t.events("StopFailure")).toMatchObject([{ error: "authentication_failed", permission_mode: "default" }]);
  expect(t.exists("made")).toBe(false);
});

test("a session is resumed and compacted, then deleted", async () => {
  const t = await project("A long answer.", "THE SUMMARY");
  const { session_id } = JSON.parse((await t.run("First", "--json")).stdout);
  await t.own(spies());
  await t.run("/compact", "--resume");
  expect(t.order()).toEqual(ORDERS.compaction);
  expect(t.events("SessionStart")).toMatchObject([{ source: "resume", session_id }, { source: "compact" }]);
  await t.run("Second", "--resume", session_id.slice(0, 8));
  expect(t.model.told()).toMatch(/THE SUMMARY\nSecond$/);
  expect(t.model.told()).not.toMatch(/A long answer/);

  t.write("~/events.jsonl", "");
  await t.run(`/delete ${session_id}`);
  expect(t.order()).toEqual(ORDERS.deletion);
  expect(t.events("SessionDelete")).toMatchObject([{ deleted_session_id: session_id }]);
  expect((await t.run("/sessions")).stdout).toBe("No sessions.\n");
});

test("context from each event that can add it reaches the right request", async () => {
  const t = await project(sh("exit 1"), delegate());
  t.write(".claude/commands/go.md", "Go");
  const adding = (texts: object) =>
    Object.fromEntries(Object.entries(texts).map(([event, text]) => [event, only(adds(text))]));
  await t.own(adding({ SessionStart: "START", BeforeAgent: "TURN", AfterTool: "AFTER" }));
  const hooks = adding({
    UserPromptExpansion: "EXPANDED",
    PostToolUseFailure: "FAILED",
    PostToolBatch: "BATCH",
    SubagentStart: "HELPER",
    PreCompact: "KEEP",
  });
  await t.configure(".qwen/settings.json", { hooks });
  await t.run("/go");
  expect(t.model.told(0)).toMatch(/START.*Go.*EXPANDED.*TURN/s);
  expect(t.model.results(1)).toEqual([expect.stringMatching(/FAILED.*AFTER.*BATCH/s)]);
  expect(t.model.told(2)).toMatch(/Look.*HELPER/s);
  await t.run("More", "--resume", "--compact-at", "1");
  expect(t.model.told(-2)).toMatch(/EXPANDED.*TURN.*BATCH.*Summarize.*KEEP/s);
  expect(t.model.told()).toMatch(/START.*summary.*More/s);
});

test.each(["SessionStart", "BeforeAgent", "BeforeModel", "BeforeAutomationTask"])(
  "a deny on %s sends nothing, and exits 2",
  async (event) => {
    const t = await project();
    t.write("task.md", "Work");
    await t.own({ [event]: denies("not today") });
    expect(await t.cli(["run", "--task", "task.md"])).toEqual({
      code: 2,
      stdout: "",
      stderr: `Blocked by a hook on ${event}: not today\n`,
    });
    expect(t.model.requests).toEqual([]);
  },
);

test("Qwen's hooks refuse an expansion and a todo, grant a permission, and send a subagent back", async () => {
  const t = await project(todos("pending"), sh("touch made"), delegate(), "Rough.", "Careful.");
  t.write(".qwen/commands/ship.md", "Ship");
  const hooks = {
    UserPromptExpansion: denies("frozen"),
    TodoCreated: denies("too vague"),
    PermissionRequest: only(command(prints({ hookSpecificOutput: { decision: { behavior: "allow" } } }))),
    SubagentStop: only(t.hook((event) => (event.stop_hook_active ? {} : { decision: "block", reason: "Look again" }))),
  };
  await t.configure(".qwen/settings.json", { hooks });
  expect(await t.run("/ship")).toMatchObject({ code: 2, stderr: expect.stringMatching(/frozen/) });
  await t.cli(["run", "-p", "Work"]);
  expect(t.model.results()).toEqual([expect.stringMatching(/too vague/), expect.any(String), "Careful."]);
  expect(t.exists("made")).toBe(true);
});

test("a hook that forbids compaction leaves the conversation whole, and the prompt goes on", async () => {
  const t = await project("Remember this.");
  await t.configure(".claude/settings.json", {
    hooks: { PreCompact: [group("auto", command("echo keep it >&2; exit 2"))] },
  });
  await t.run();
  expect(await t.run("More", "--resume", "--compact-at", "1")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/keep it/),
  });
  expect(t.model.told()).toMatch(/Remember this\.\nMore$/);
});
