import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ToolNames } from "../../src/core/tool-names.ts";
import { compileCondition } from "../../src/engine/condition.ts";
import { shellNoise } from "../shell/noise.ts";
import { scratch } from "../support/scratch.ts";

const tools = new ToolNames({ sh: { tool: "shell", args: { line: "command" } } });
const place = { tools, cwd: "/p", projectDir: "/p", settingsRoot: "/s", home: "/h" };
const holds = (rule: string, name: string, args = {}, where = {}) =>
  compileCondition(rule, "permission-rule").holds({ name, args }, { ...place, ...where });

describe("permission rules", () => {
  test.each([
    ["Bash", ["ls"], []],
    ["Bash(*)", ["ls"], []],
    ["Bash(npm test)", ["npm test", "npm  'test'", "a | npm test"], ["npm test -- x", "npm"]],
    ["Bash(ls *)", ["ls", "ls -l", "/bin/ls a/b", "echo $(ls)"], ["lsof", "echo $HOME", "echo ls"]],
    ["Bash(ls*)", ["ls", "lsof"], ["als"]],
    ["Bash(ls:*)", ["ls", "ls -l"], ["lsof"]],
    ["Bash(git * main)", ["git push origin main"], ["git push origin dev"]],
    ["Bash(* --force)", ["git push --force"], ["git push"]],
    ['Bash(git commit -m "x*")', ['a && git commit -m "xy"'], ['git commit -m "y"']],
    ["Bash(* > .env)", ["a; echo x >.env; b"], ["echo x"]],
    [
      "Bash(git push *)",
      [
        "git push",
        "make && CI=1 git push o",
        "a\ngit push",
        "timeout 5 nice git push",
        "xargs git push",
        "sh -c 'git push'",
      ],
      ["git status", "echo 'a; git push origin'", "cat <<'E'\ngit push\nE", "git pushy", "echo '$X'"],
    ],
    [
      "Bash(git push *)",
      ["git $VERB", "echo `date`", "echo 'open", "$GIT", "git {push,x}", "xargs git", "git pus[h]"],
      ["git add *.ts"],
    ],
    ["Exec(rm *)", ["rm x"], ["ls"]],
    ["run_shell_command(rm *)", ["rm x"], ["ls"]],
  ])("%s", (rule, hits, misses) => {
    const run = (command: string) => holds(rule, "run_shell_command", { command });
    expect([...hits, ...misses].filter(run)).toEqual(hits);
  });

  test("a host's own tool, and arguments that cannot be read", () => {
    expect([holds("Bash(rm *)", "sh", { line: "rm x" }), holds("Bash(rm *)", "sh", { line: "ls" })]).toEqual([
      true,
      false,
    ]);
    expect(holds("Bash(rm *)", "Bash", { command: ["rm"] })).toBe(true);
    expect(holds("Bash(rm *)", "Read", { command: "rm x" })).toBe(false);
  });

  test("a tool's name counts in any case, and each of Claude's shells has its own rules", () => {
    const tools = (rule: string) => ["Bash", "PowerShell"].filter((tool) => holds(rule, tool, { command: "rm x" }));
    expect(["Bash(rm *)", "PowerShell(rm *)", "shell(rm *)"].map(tools)).toEqual([
      ["Bash"],
      ["PowerShell"],
      ["Bash", "PowerShell"],
    ]);
    expect(["rm x", "ls"].map((command) => holds("bash(rm *)", "Exec", { command }))).toEqual([true, false]);
  });

  test("PowerShell ignores case and resolves aliases", () => {
    const run = (command: string) => holds("PowerShell(Remove-Item *)", "PowerShell", { command });
    expect(["ls; DEL C:\\x", "remove-item x", "Get-Item x"].map(run)).toEqual([true, true, false]);
  });

  test.each([
    ["*.ts", ["/p/a.ts", "src/deep/a.ts", "/elsewhere/a.ts"], ["/p/a.js", "/p/a.tsx"]],
    [".env", ["/p/.env", "/p/a/.env", "/p/.env/inside"], ["/p/.env.local", "/p/x.env"]],
    ["src/**", ["/p/src/a", "/p/src/b/.c", "/p/x/../src/a"], ["/p/lib/src/a", "/q/src/a", "/p/src/../a"]],
    ["src/*.ts", ["/p/src/a.ts"], ["/p/src/b/a.ts"]],
    ["**/src/**", ["/p/src/a", "/p/lib/src/a"], ["/p/lib/a"]],
    ["./.env", ["/p/.env"], ["/p/a/.env"]],
    ["build/", ["/p/a/build/x"], ["/p/builder"]],
    ["//etc/*", ["/etc/hosts"], ["/p/etc/hosts"]],
    ["~/.ssh/**", ["/h/.ssh/id", "~/.ssh/id"], ["/p/.ssh/id"]],
    ["/docs/**", ["/s/docs/a"], ["/docs/a", "/p/docs/a"]],
    ["app/(shop)/a+b?.[jt]s", ["/p/app/(shop)/a+b1.ts"], ["/p/app/shop/a+b1.ts"]],
    ["*.{ts,tsx}", ["/p/a.tsx"], ["/p/a.js"]],
    ["文档/**", ["/p/文档/a"], ["/p/a"]],
  ])("Edit(%s)", (glob, hits, misses) => {
    const run = (path: string) => holds(`Edit(${glob})`, "EditFile", { path });
    expect([...hits, ...misses].filter(run)).toEqual(hits);
  });

  test("a path rule holds from a subfolder, through a link, and for a write of the whole file", () => {
    const t = scratch();
    t.write("secret/a", "");
    symlinkSync(t.path("secret"), t.path("link"));
    const where = { cwd: t.path("secret"), projectDir: t.project };
    for (const file_path of ["a", "../link/new"])
      expect(holds("Edit(secret/**)", "write_file", { file_path }, where)).toBe(true);
    expect(holds("Edit(secret/**)", "read_file", { file_path: "a" }, where)).toBe(false);
    expect(holds("Edit", "write_file")).toBe(false);
  });

  test.each<[string, string, object, boolean]>([
    ["WebFetch(domain:a.test)", "WebFetch", { url: "https://A.test./x" }, true],
    ["WebFetch(domain:a.test)", "WebFetch", { url: "https://a.test@b.test/a.test" }, false],
    ["WebFetch(domain:a.test)", "web_fetch", { prompt: "Compare https://b.test with https://a.test, please" }, true],
    ["WebFetch(domain:*.a.test)", "WebFetch", { url: "https://x.a.test" }, true],
    ["WebFetch(domain:*.a.test)", "WebFetch", { url: "https://a.test" }, false],
    ["mcp__db", "mcp__db__query", {}, true],
    ["mcp__db", "mcp__dbx__query", {}, false],
    ["mcp__db__*", "mcp_db_query", {}, true],
    ["mcp__db__drop", "mcp__db__query", {}, false],
    ["mcp__*", "Bash", {}, false],
    ["mcp__db__query(table:user*)", "mcp__db__query", { table: "users" }, true],
    ["mcp__db__query(table:user*)", "mcp__db__query", { table: "logs" }, false],
    ["Task(Explore)", "invoke_agent", { agent_name: "Explore" }, true],
    ["Agent(Explore)", "Agent", { subagent_type: "Plan" }, false],
    ["Agent(model:opus)", "Agent", { subagent_type: "Plan", model: "opus" }, true],
    ["Bash(run_in_background:true)", "run_shell_command", { command: "ls", is_background: true }, true],
    ["Bash(run_in_background:true)", "Bash", { command: "ls $X" }, false],
  ])("%s on %s %j", (rule, name, args, expected) => {
    expect(holds(rule, name, args)).toBe(expected);
  });
});

test.each<[string, string, object, boolean]>([
  ["bash(GIT commit:*)", "run_shell_command", { command: "git Commit -m x" }, true],
  ["Bash(git commit:*)", "Exec", { command: "a && git commit" }, false],
  ["Shell(*rm -r? *)", "Bash", { command: "a\nrm -rf x" }, true],
  ["Exec(rm)", "Bash", { command: "rm x" }, false],
  ["Exec()", "Bash", { command: "ls" }, true],
  ["Exec()", "Read", {}, false],
  ["Write(*password*)", "write_file", { file_path: "a", content: "My Password" }, true],
  ["EditFile(*.env*)", "replace", { file_path: ".env", old_string: "a", new_string: "b" }, true],
  ["ReadFile(*.env)", "Read", { file_path: "/p/.env" }, true],
])("DotCraft's %s on %s %j", (rule, name, args, expected) => {
  expect(compileCondition(rule, "dotcraft").holds({ name, args }, place)).toBe(expected);
});

test.each(["", "Bash(git *", "git push", "Bash(a) || Bash(b)", "Edit(a)|Write(b)", "Edit|Write"])(
  "the malformed %j is reported, and the hook runs",
  (rule) => {
    const { holds, problem } = compileCondition(rule, "permission-rule");
    expect(problem).toContain('"if" rule');
    expect(holds({ name: "other", args: {} }, place)).toBe(true);
  },
);

test("rules made to backtrack end", () => {
  const [stars, text] = [`${"*a".repeat(40)}b`, "a".repeat(200)];
  expect(holds(`Bash(${stars})`, "Bash", { command: text.repeat(1000) })).toBe(false);
  expect(holds(`Edit(${stars})`, "Edit", { file_path: `${text}b` })).toBe(true);
  expect(holds(`Edit(${stars})`, "Edit", { file_path: `${text}/`.repeat(15) })).toBe(false);
  expect(holds(`Edit(${"{a,b}".repeat(100)})`, "Edit", { file_path: "c" })).toBe(false);
});

test("no rule and no call makes it throw", () => {
  const names = fc.constantFrom("Bash", "Edit", "Grep", "WebFetch", "Agent", "PowerShell", "mcp__a__b");
  const style = fc.constantFrom("permission-rule" as const, "dotcraft" as const);
  const property = fc.property(
    names,
    shellNoise,
    fc.oneof(shellNoise, fc.jsonValue()),
    style,
    (name, pattern, value, style) => {
      const args = { command: value, file_path: value, url: value, subagent_type: value, prompt: value };
      return typeof compileCondition(`${name}(${pattern})`, style).holds({ name, args }, place) === "boolean";
    },
  );
  fc.assert(property, { seed: 5, numRuns: 3000 });
});
