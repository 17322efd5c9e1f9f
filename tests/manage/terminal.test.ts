import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { scriptedModel } from "../support/model.ts";
import { command, group, ROOT, type Scratch, scratch, shellCall } from "../support/scratch.ts";
import { json, PROJECT, ran, spy, terminal, USER } from "./support.ts";

const NAME = "危险命令拦截器，禁止删除与强制推送";
const ABOUT = "这是一个很长很长的说明，用来检查中文在八十列的终端里能否正确换行，而且一个字也不会丢失。";

function project() {
  const t = scratch({ projectName: "商店" });
  t.write("守卫.sh", 'echo "不允许" >&2\nexit 2\n');
  const guard = command("sh 守卫.sh", { name: NAME, description: ABOUT, allowedEnvVars: ["CHAT_TOKEN"] });
  t.write(USER, { hooks: { BeforeAgent: [group(undefined, spy("audit"))] } });
  t.write(PROJECT, { hooks: { disabled: ["audit"], BeforeTool: [group("shell", guard)] } });
  return t;
}

const statusOf = async (t: Scratch, name: string) =>
  (await json(t, "panel")).hooks.find((hook: any) => hook.name === name).status;

describe("trusting on a terminal", () => {
  test("shows the command, its files, its variables and what the options do, and waits for a yes", async () => {
    const t = project();
    const term = terminal(t);
    term.run("hookrail trust-project");
    const screen = await term.shows("[y/N]");
    for (const fact of [NAME, "│ sh 守卫.sh", "守卫.sh · 2 lines", "CHAT_TOKEN", 'switches off your hook "audit"']) {
      expect(screen).toContain(fact);
    }
    expect(await statusOf(t, NAME)).toBe("untrusted");
    term.keys("y", "Enter");
    await term.shows("ended 0");
    expect(await statusOf(t, NAME)).toBe("active");
  });

  test.each([["Enter"], ["n", "Enter"], ["C-c"], ["C-d"]])("%s declines", async (...keys) => {
    const t = project();
    const term = terminal(t);
    term.run("hookrail trust-project");
    await term.shows("[y/N]");
    term.keys(...keys);
    expect(await term.shows("ended 1")).toContain("Nothing was trusted.");
    expect(t.exists("~/.hookrail/trust")).toBe(false);
  });

  test("shows what changed, and a yes does not cover an edit made while it asked", async () => {
    const t = project();
    await t.trust();
    t.write("守卫.sh", 'echo "不允许" >&2\nexit 0\n');
    t.write(PROJECT, t.read(PROJECT).replace('"shell"', '"glob"'));
    const term = terminal(t);
    term.run("hookrail trust 2");
    const screen = await term.shows("[y/N]");
    for (const line of ["│ -exit 2", "│ +exit 0", '│ - "matcher": "shell"', '│ + "matcher": "glob"']) {
      expect(screen).toContain(line);
    }
    t.write("守卫.sh", "echo unseen\n");
    term.keys("y", "Enter");
    await term.shows("ended 0");
    expect(await statusOf(t, NAME)).toBe("modified");
  });

  test("a hook cannot forge a line, clear the screen or set the title", async () => {
    const t = scratch();
    const forged = ["\n", "\r", " ".repeat(71), "ꀀ".repeat(36), "\x1b[2J\x1b[H", "\x1b]0;FORGED\x07"].map((lead) =>
      command(`true ${lead}FORGED`, { name: `x${lead}FORGED`, env: { [`A${lead}FORGED`]: "b" } }),
    );
    t.write(PROJECT, { hooks: { BeforeAgent: [group(undefined, ...forged)] } });
    const term = terminal(t);
    term.run("hookrail trust-project");
    const screen = await term.shows("[y/N]");
    const atMargin = screen.split("\n").filter((line) => /^ {0,2}\S/.test(line));
    const ours = /^(\$? ?hookrail|\$ |\/\S* asks|New hook x|Trust the folder| {2}(event|command|sets|runs|from) )/;
    expect(atMargin.filter((line) => !ours.test(line))).toEqual([]);
    expect(screen.match(/^New hook/gm)).toHaveLength(forged.length);
    expect(term.tmux("display", "-p", "#{pane_title}")).not.toContain("FORGED");
  });

  test("trust-folder asks too, and --yes does not", async () => {
    const t = project();
    const term = terminal(t);
    term.run("hookrail trust-folder && hookrail trust 2 --yes");
    await term.shows("Trust the folder? [y/N]");
    term.keys("yes", "Enter");
    await term.shows("ended 0");
    expect(await statusOf(t, NAME)).toBe("active");
  });
});

describe("the browser", () => {
  test("goes from events to matchers to hooks to details and back, and leaves the terminal as it was", async () => {
    const t = project();
    const term = terminal(t);
    term.run("stty -g > before; hookrail browse; stty -g > after");
    await term.shows(/❯ BeforeAgent +1 hook/);
    term.keys("Enter");
    await term.shows(/Hooks › BeforeAgent\n\n❯ audit +active +command +hookrail user/);
    term.keys("Left", "Down", "Enter");
    await term.shows(/Hooks › BeforeTool\n\n❯ shell +1 hook +1 not active/);
    term.keys("Enter", "Enter");
    const details = await term.shows("fingerprint");
    expect(details.replace(/\n {13}/g, "")).toContain(ABOUT);
    expect(details).toMatch(/state +untrusted/);
    expect(details).toContain("│ sh 守卫.sh");
    term.keys("Escape");
    await term.shows(`❯ ${NAME}`);
    term.keys("q");
    expect(await term.shows("ended 0")).not.toContain("Hooks ›");
    expect(t.read("after")).toBe(t.read("before"));
    expect(term.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}")).toBe("0 1 1\n");
    expect(ran(t)).toEqual([]);
  });

  test("scrolls a long list, and follows the size of the window", async () => {
    const t = scratch();
    const many = Array.from({ length: 300 }, (_, i) => command(`true ${i}`, { name: `钩子${i}${NAME.repeat(3)}` }));
    t.write(USER, { hooks: { BeforeAgent: [group(undefined, ...many)] } });
    const term = terminal(t);
    term.run("hookrail browse");
    await term.shows("300 hooks");
    term.keys("Enter", "End", "Up");
    await term.shows(/❯ 钩子298.*… +active +command +hookrail user\n/);
    term.tmux("resize-window", "-x", "50", "-y", "10");
    await term.shows(/❯ 钩子298.{0,6}… +active/);
    term.keys("C-c");
    await term.shows("ended 0");
  });

  test("opens inside `hookrail run`, as does a log that follows", async () => {
    const term = terminal(project(), (await scriptedModel("All done.")).env);
    term.run("hookrail run");
    await term.shows(/\n>\s*$/);
    term.keys("/hooks", "Enter");
    await term.shows("❯ BeforeAgent");
    term.keys("q");
    await term.shows(/\/hooks\n>\s*$/);
    term.keys("/hooks logs -f", "Enter");
    await term.shows("Waiting for runs");
    term.keys("C-c");
    await term.shows(/q stops.\n>\s*$/);
    term.keys("hello", "Enter");
    await term.shows(/> hello\n[\s\S]*All done/);
  });

  test("in a host, bare /hooks reloads the definitions and gives the keyboard back", async () => {
    const t = project();
    const lib = (file: string) => JSON.stringify(join(ROOT, "dist/lib", file));
    const late = JSON.stringify({ hooks: { SessionStart: [group(undefined, spy("late"))] } });
    t.write(
      "host.mjs",
      `import { writeFileSync } from "node:fs";
      import { createInterface } from "node:readline/promises";
      import { loadHooks } from ${lib("index.js")};
      import { runHooksCommand } from ${lib("manage/index.js")};
      const hooks = await loadHooks();
      writeFileSync(${JSON.stringify(t.path(USER))}, ${JSON.stringify(late)});
      const streams = { input: process.stdin, output: process.stdout };
      await runHooksCommand("/hooks", { hooks, ...streams });
      const lines = createInterface(streams);
      console.log("got", await lines.question("next> "));
      lines.close();`,
    );
    const term = terminal(t);
    term.run("node host.mjs");
    await term.shows(/❯ SessionStart +1 hook/);
    term.keys("Escape");
    await term.shows("next>");
    term.keys("你好", "Enter");
    await term.shows(/got 你好\nended 0/);
  });
});

test("the panel fits 80 columns, in colour, and logs --follow shows runs until q", async () => {
  const t = project();
  await t.trust();
  const term = terminal(t);
  term.run("hookrail logs --follow; hookrail panel");
  await term.shows("Waiting for runs");
  await t.cli(["fire", "BeforeTool"], { stdin: JSON.stringify(shellCall("rm -rf 目录")) });
  await term.shows("│ 不允许");
  term.keys("q");
  const screen = await term.shows("ended 0");
  expect(screen).toMatch(/^ {2}2 {2}危险命令\S*… +active +1 +1 +0 +[\d.]+ m?s +[\d.]+ m?s$/m);
  expect(term.screen("-e")).toContain("\x1b[32mactive");
});

test("Ctrl-C during `test` ends the hook too", async () => {
  const t = scratch();
  const slow = command("echo $$ > pid; mv pid started; exec sleep 50", { name: "slow" });
  t.write(USER, { hooks: { BeforeAgent: [group(undefined, slow)] } });
  const term = terminal(t);
  term.keys("hookrail test slow", "Enter");
  await vi.waitFor(() => expect(t.exists("started")).toBe(true), 30_000);
  term.keys("C-c");
  await term.shows("Interrupted.");
  await vi.waitFor(() => expect(() => process.kill(Number(t.read("started")), 0)).toThrow(), 30_000);
});
