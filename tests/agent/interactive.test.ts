// In a real terminal: tmux, on a socket of the test's own.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN, command, group, prints } from "../support/scratch.ts";
import { only, project, sh, spies } from "./support.ts";

const PATIENCE = { timeout: 20_000 };

async function terminal(t: Awaited<ReturnType<typeof project>>, ...flags: string[]) {
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-S", join(t.root, "tmux"), "-f", "/dev/null", ...args], { env: t.env, encoding: "utf8" });
  // The inner shell outlives a hang-up, to record how the run ended.
  const script = '(trap : HUP; "$@"; code=$?; echo $code > ~/exit; echo "exit $code"); exec cat';
  tmux(
    "new-session",
    "-d",
    "-x",
    "150",
    "-y",
    "100",
    "-c",
    t.project,
    "bash",
    "-c",
    script,
    "bash",
    process.execPath,
    BIN,
    "run",
    ...flags,
  );
  onTestFinished(async () => {
    tmux("kill-server");
    await expect.poll(() => t.exists("~/exit"), PATIENCE).toBe(true);
  });
  const screen = () => tmux("capture-pane", "-p", "-J").replace(/ +$/gm, "").trimEnd();
  const sees = (pattern: RegExp) => expect.poll(screen, PATIENCE).toMatch(pattern);
  const press = (key: string) => tmux("send-keys", key);
  /** Types a line once the screen ends in this prompt. */
  async function type(line: string, prompt = /\n>$/) {
    await sees(prompt);
    tmux("send-keys", "-l", `${line}\r`);
  }
  await sees(/\n>$/);
  /** As when its window is closed. Another window keeps the server up for the clean-up. */
  const hangUp = () => tmux("new-window", "cat", ";", "kill-window", "-t", ":0");
  return { sees, press, type, hangUp };
}

describe.skipIf(spawnSync("tmux", ["-V"]).error)("hookrail run in a terminal", () => {
  test("asks before it runs anything, and tells hooks of the question and the answer", async () => {
    const t = await project(sh("touch no"), sh("touch yes"), "Both tried.");
    await t.own(
      spies(["BeforeTool", "PermissionRequest", "Notification", "PermissionDenied", "AfterTool", "SessionEnd"]),
    );
    const { type, sees, press } = await terminal(t);
    await type("Work");
    await type("n", /command: touch no\nAllow run_shell_command\? \[y\/N\]$/);
    await type("y", /command: touch yes\nAllow run_shell_command\? \[y\/N\]$/);
    await sees(/Both tried\.\n>$/);
    press("C-d");
    await sees(/exit 0/);
    const question = ["BeforeTool", "PermissionRequest", "Notification"];
    expect(t.order()).toEqual([...question, "PermissionDenied", ...question, "AfterTool", "SessionEnd"]);
    expect([t.exists("no"), t.exists("yes"), t.events("SessionEnd")[0].reason]).toEqual([
      false,
      true,
      "prompt_input_exit",
    ]);
  });

  test("puts a hook's ask to the user under --yolo, and shows status messages", async () => {
    const t = await project(sh("touch made"));
    const ask = prints({
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "ask",
        permissionDecisionReason: "Is this wise?",
      },
    });
    await t.configure(".claude/settings.json", {
      hooks: { PreToolUse: [group("Bash", command(ask, { statusMessage: "Weighing it up" }))] },
    });
    const { type, sees } = await terminal(t, "--yolo");
    await type("Work");
    await type("yes", /Weighing it up.*Is this wise\?\nAllow[^\n]*$/s);
    await sees(/Done\./);
    expect(t.exists("made")).toBe(true);
  });

  test("clears, resumes, runs /hooks, and notices that it is idle", async () => {
    const t = await project("First answer.");
    await t.own(spies(["SessionStart", "SessionEnd", "Notification"]));
    const { type, sees } = await terminal(t, "--idle-after", "0.2");
    await expect.poll(() => t.events("Notification"), PATIENCE).toMatchObject([{ notification_type: "idle_prompt" }]);
    await type("One");
    await type("/clear", /First answer\.\n>$/);
    await type("Two", /\/clear\nSession .*\n>$/);
    await type("/resume", /Done\.\n>$/);
    await type("Three", /\/resume\nSession .*\n>$/);
    await type("/hooks panel", /Three\nDone\.\n>$/);
    await type("/exit", /spy.*\n>$/s);
    await sees(/exit 0/);
    expect(t.model.told(1)).not.toMatch(/First answer/);
    expect(t.model.told(2)).toMatch(/One\nFirst answer\.\nThree$/);
    expect(t.events().flatMap(({ source, reason }) => source ?? reason ?? [])).toEqual([
      "startup",
      "clear",
      "clear",
      "other",
      "resume",
      "exit",
    ]);
  });

  test("Ctrl-C ends a turn and not the session, in a stream or at a question", async () => {
    const t = await project({ text: "Thinking", stall: true }, sh("touch made"), "Back.");
    const { type, sees, press } = await terminal(t);
    await type("One");
    await sees(/Thinking/);
    press("C-c");
    await type("Two", /Interrupted\.\n>$/);
    await sees(/\[y\/N\]$/);
    press("C-c");
    await type("Three", /\[y\/N\].*Interrupted\.\n>$/s);
    await sees(/Back\./);
    expect(t.exists("made")).toBe(false);
  });

  test("a yes that was typed before the question does not answer it", async () => {
    const t = await project(async () => {
      await type("y", /Work$/);
      await sees(/Work\ny$/);
      return sh("touch made");
    });
    const { type, sees } = await terminal(t);
    await type("Work");
    await type("n", /\[y\/N\]$/);
    await sees(/Done\./);
    expect(t.exists("made")).toBe(false);
  });

  test("/hooks asks before it trusts, hands the keyboard back, and the hook then applies", async () => {
    const t = await project(sh("touch made"));
    t.write(".hookrail/settings.json", { hooks: { BeforeTool: only(command("echo not here >&2; exit 2")) } });
    const { type, sees } = await terminal(t, "--yolo");
    await type("/hooks trust-project");
    await type("y", /Trust .*\[y\/N\]$/);
    await type("Work", /Trusted.*\n>$/s);
    await sees(/Denied run_shell_command: not here/);
    expect(t.exists("made")).toBe(false);
  });

  test.each(["the prompt", "a question", "a stream"])(
    "a terminal that closes during %s ends the session",
    async (when) => {
      const t = await project(when === "a question" ? sh("touch made") : { text: "Thinking", stall: true });
      await t.own(spies(["SessionEnd"]));
      const { type, sees, hangUp } = await terminal(t);
      if (when !== "the prompt") {
        await type("Work");
        await sees(/(\[y\/N\]|Thinking)$/);
      }
      hangUp();
      // The end of input, a failed read or SIGHUP may be noticed first. None of them is a crash.
      await expect.poll(() => (t.exists("~/exit") ? t.read("~/exit") : ""), PATIENCE).toMatch(/^(0|1|129)\n$/);
      expect([t.order(), t.exists("made")]).toEqual([["SessionEnd"], false]);
    },
  );

  test("an asyncRewake hook wakes the idle agent", async () => {
    const t = await project("Waiting.", "On it.");
    const late = command("while [ ! -e go ]; do sleep 0.1; done; echo CI is red >&2; exit 2", { asyncRewake: true });
    await t.configure(".claude/settings.json", { hooks: { SessionStart: only(late) } });
    const { type, sees } = await terminal(t);
    await type("Hello");
    await sees(/Waiting\.\n>$/);
    t.write("go", "");
    await sees(/woke the agent.*CI is red.*On it\./s);
  });
});
