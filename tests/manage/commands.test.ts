import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BIN, command, group, type Scratch, scratch, shellCall } from "../support/scratch.ts";
import { json, PROJECT, ran, spy, USER } from "./support.ts";

const fire = (t: Scratch, line = "ls") => t.cli(["fire", "BeforeTool"], { stdin: JSON.stringify(shellCall(line)) });

function twoHooks() {
  const t = scratch();
  const guard = spy("guard", "grep -q rm && { echo refused >&2; exit 2; }; true");
  t.write(USER, { hooks: { BeforeTool: [group("shell", guard, spy("flaky", "exit 1", { onFailure: "continue" }))] } });
  return t;
}

describe("panel", () => {
  test("counts each hook's runs, blocks and failures across processes", async () => {
    const t = twoHooks();
    await Promise.all(["ls", "rm x", "pwd"].map((line) => fire(t, line)));
    const { hooks, recent } = await json(t, "panel");
    expect(hooks).toMatchObject([
      { name: "guard", statistics: { runs: 3, blocked: 1, failed: 0 } },
      { name: "flaky", statistics: { runs: 3, blocked: 0, failed: 3 } },
    ]);
    expect(recent).toHaveLength(5);
  });

  test("tags aliases, gives fingerprints, and says why a hook is held back or a file is unread", async () => {
    const t = scratch();
    t.write(".codely-cli/settings.json", { hooks: { enabled: true, Stop: [group(undefined, spy("gate"))] } });
    t.write("~/.claude/settings.json", { hooks: { Stop: [group(undefined, command("true"))] } });
    t.write(PROJECT, "{ broken");
    const { stdout } = await t.cli(["panel"]);
    const [{ fingerprint }] = (await json(t, "panel")).hooks;
    expect(stdout).toContain(`(CC: Stop) · codely project · ${fingerprint.slice(0, 8)}`);
    expect(stdout.match(/\(CC:/g)).toHaveLength(1);
    expect(stdout).toMatch(/gate +untrusted[\s\S]*not trusted[\s\S]*error .hookrail\/settings.json:1/);
    expect(stdout).not.toContain("\x1b");
  });

  test("with nothing configured it says so, browse is the panel, and no state is written", async () => {
    const t = scratch();
    for (const name of ["panel", "browse"]) expect((await t.cli([name])).stdout).toContain("No hooks are configured");
    expect((await t.cli(["logs"])).stdout).toContain("No runs");
    expect(t.exists("~/.hookrail")).toBe(false);
  });
});

describe("logs", () => {
  test("picks by count, name, number or fingerprint, and by the name of a hook that is gone", async () => {
    const t = twoHooks();
    await fire(t);
    await fire(t, "rm x");
    const names = async (...args: string[]) => (await json(t, "logs", ...args)).runs.map(({ name }: any) => name);
    expect(await names("3")).toHaveLength(3);
    expect(await names("0")).toEqual([]);
    expect(await names("2", "5")).toEqual(["flaky", "flaky"]);
    expect(await names((await json(t, "panel")).hooks[0].fingerprint)).toEqual(["guard", "guard"]);
    t.write(USER, {});
    expect((await t.cli(["logs", "guard", "1"])).stdout).toMatch(
      /guard · deny · exit 2 .*\n.*rm x\n +stderr +│ refused\n$/,
    );
    expect((await t.cli(["logs", "0"])).stdout).not.toContain("No runs");
    expect(await t.cli(["logs", "nobody"])).toMatchObject({ code: 1, stderr: expect.stringContaining("No hook") });
  });

  function follow(t: Scratch, ...args: string[]) {
    const child = spawn(process.execPath, [BIN, "logs", "--follow", "--json", ...args], { env: t.env, cwd: t.project });
    onTestFinished(() => void child.kill("SIGKILL"));
    let text = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    const subjects = () =>
      text
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line).subject);
    const shows = (...wanted: string[]) => vi.waitFor(() => expect(subjects()).toEqual(wanted), 30_000);
    return { child, shows, exited: once(child, "exit") };
  }

  test("--follow prints each new run once, as a line of JSON, until it is interrupted", async () => {
    const t = twoHooks();
    await fire(t, "one");
    const { child, shows, exited } = follow(t, "guard");
    await shows("one");
    await fire(t, "two");
    await shows("one", "two");
    child.kill("SIGINT");
    expect(await exited).toEqual([0, null]);
  });

  test("--follow ends quietly when its reader goes away", async () => {
    const t = twoHooks();
    await fire(t, "one");
    const { child, shows, exited } = follow(t, "guard");
    await shows("one");
    child.stdout.destroy();
    await fire(t, "two");
    expect(await exited).toEqual([0, null]);
  });

  test("a background hook is journaled after `fire` has ended", async () => {
    const t = scratch();
    t.write(USER, {
      hooks: { BeforeTool: [group(undefined, spy("slow", "sleep 0.2; echo late >&2", { async: true }))] },
    });
    await fire(t, "one");
    await follow(t).shows("one");
  });

  test("a state folder that cannot be written changes no verdict", async () => {
    const t = twoHooks();
    t.write("~/.hookrail/journal", "not a folder");
    expect(await fire(t, "rm x")).toMatchObject({ code: 2, stderr: expect.stringContaining("refused") });
    expect((await fire(t)).code).toBe(0);
  });
});

test("an error that quotes a hook's name stays on one line", async () => {
  const t = scratch();
  t.write(PROJECT, { hooks: { NoSuchEvent: [group(undefined, command("true", { name: "x\nTrusted 1 hook" }))] } });
  expect((await t.cli(["test", "1"])).stderr).toMatch(/^hookrail: "x\\nTrusted 1 hook" cannot run.*\n$/);
});

describe("enable and disable", () => {
  test("switch one hook or all, and edit no settings", async () => {
    const t = twoHooks();
    const settings = t.read(USER);
    const after = async (...args: string[]) => {
      expect((await t.cli(args)).code).toBe(0);
      t.write("~/ran", "-\n");
      await fire(t);
      return ran(t).slice(1);
    };
    expect(await after("disable", "2")).toEqual(["guard"]);
    expect(await after("disable", "--all")).toEqual([]);
    expect(await after("enable", "flaky")).toEqual(["flaky"]);
    expect(await after("enable", "--all")).toEqual(["flaky", "guard"]);
    expect(t.read(USER)).toBe(settings);
  });

  test("need one hook or --all, and enable says when a file keeps the hook off", async () => {
    const t = scratch();
    t.write(USER, { hooks: { disabled: ["off"], BeforeAgent: [group(undefined, spy("off"))] } });
    for (const args of [["disable"], ["disable", "off", "--all"]]) expect((await t.cli(args)).stderr).toMatch(/--all/);
    expect(await t.cli(["enable", "off"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/listed as disabled/),
    });
  });
});

describe("trust, off a terminal", () => {
  function project() {
    const t = scratch();
    t.write("guard.sh", "true\n");
    const hooks = [
      command("sh guard.sh", { name: "guard" }),
      { type: "http", url: "http://127.0.0.1:9/", headers: { A: "$B" } },
    ];
    t.write(PROJECT, { hooks: { mode: "strict", BeforeTool: [group("shell", ...hooks)] } });
    return t;
  }

  test("asks nothing, prints what it trusted, and then has nothing new", async () => {
    const t = project();
    const { stdout } = await t.cli(["trust-project"], { stdin: "n\n" });
    expect(stdout).toMatch(
      /sh guard.sh[\s\S]*posts to +│ http:[\s\S]*A: \$B[\s\S]*"strict"[\s\S]*Trusted the folder, 2 hooks/,
    );
    expect((await t.cli(["trust-project"])).stdout).toMatch(/Nothing new[\s\S]*guard/);
    expect((await t.cli(["untrust", "guard"])).stdout).toBe("No longer trusted: guard\n");
    expect(await json(t, "trust", "guard")).toMatchObject({
      trusted: true,
      hooks: [{ name: "guard", files: ["guard.sh"] }],
    });
  });

  test("a trusted guard that has gone is named", async () => {
    const t = project();
    await t.trust();
    t.write(PROJECT, { hooks: { mode: "strict" } });
    expect((await t.cli(["trust-project"])).stdout).toMatch(/Removed hook guard[\s\S]*the removal of 2 hooks/);
  });

  test("trusting one hook says what else it waits for", async () => {
    const t = project();
    expect((await t.cli(["trust", "guard"])).stdout).toMatch(/trust-folder[\s\S]*trust options/);
    await t.cli(["trust-folder"]);
    expect((await t.cli(["trust", "options"])).stdout).toMatch(/Trusted the options in 1 file in \S+\n$/);
  });

  test.each([
    ["a binary file", "true\n\0"],
    ["masked text", "API_KEY=12345678;false\n"],
  ])("a change to %s tells the user to read the file", async (_what, text) => {
    const t = project();
    await t.trust();
    t.write("guard.sh", text);
    expect((await t.cli(["trust-project"])).stdout).toMatch(/changed[\s\S]*Read the file/);
  });
});
