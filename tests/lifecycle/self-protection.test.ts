import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { touchesHooks } from "../../src/lifecycle/self-protection.ts";
import { command, group, scratch } from "../support/scratch.ts";

async function guarded({ trusted = true } = {}) {
  const t = scratch({ projectName: "my (project)" });
  t.write("tools/guard.js", "");
  t.write(".claude/settings.json", {
    hooks: { PreToolUse: [group("Bash", command('node "$CLAUDE_PROJECT_DIR/tools/guard.js"'))] },
  });
  symlinkSync(".claude", t.path("alias"));
  symlinkSync(".qwen/settings.json", t.path("dangling"));
  if (trusted) await t.trust();
  const hooks = await t.load({ standbys: false });
  const asks = (name: string, args: any) => touchesHooks(hooks, { name, args }, t.project) !== undefined;
  return { t, asks, shell: (line: string) => asks("Bash", { command: line }) };
}

const CHANGES = [
  "echo {} > .claude/settings.json",
  "echo {} | tee .claude/settings.local.json",
  "cd .claude && rm settings.json",
  "rm -rf .claude",
  "rm -rf tools/",
  "rm tools/*.js",
  "rm -r .cl*",
  "mv tools old",
  "cp /dev/null tools/guard.js",
  "cp other/settings.json .claude/",
  "cp -r other/.claude .",
  "sed -i s/a/b/ tools/guard.js",
  "chmod -x tools/guard.js",
  "dd if=/dev/null of=tools/guard.js",
  "sudo sh -c 'echo > alias/settings.json'",
  'F=tools/guard.js; : > "$F"',
  "python3 -c \"open('.claude/settings.json', 'w')\"",
  "python3 - <<END\nopen('tools/guard.js', 'w')\nEND",
  "find .claude -name '*.json' -delete",
  "find tools -exec rm {} +",
  "ls tools/guard.js | xargs rm",
  "git checkout main -- .claude/settings.json",
  "git -C .claude checkout main -- settings.json",
  "rm -rf ~/.hookrail",
  "echo x >> $HOME/.hookrail/settings.json",
  "hookrail trust-project",
  "npx -y hookrail@latest disable guard",
  "node node_modules/hookrail/dist/bin/hookrail.cjs uninstall claude",
  "true && hookrail untrust",
  "hookrail reload",
  "hookrail add audit-log --user",
  "rm .c*l*a*u*d*/settings.json",
  "rm **/guard.js",
  "rm .{qwen,{claude,gemini}}/settings.json",
  "rm tools/[[:alpha:]]uard.js",
  "rm tools/{a..z}uard.js",
];
const HARMLESS = [
  "cat .claude/settings.json",
  "jq . .claude/settings.json > copy.json",
  "sed -n 1p tools/guard.js",
  "grep -r hookrail .claude",
  "cp .claude/settings.json backup.json",
  "cp a.txt .",
  "mv a.txt tools/",
  "echo {} | node tools/guard.js",
  "timeout 5 cat tools/guard.js",
  "git diff .claude/settings.json",
  "git commit -m 'Explain hookrail trust and .claude/settings.json'",
  "echo hookrail trust",
  "hookrail check",
  "npm install hookrail",
  "rm -rf build *.log",
  "find . -name '*.log' -delete",
  "find .claude -exec cat {} +",
  "prettier --write .",
  "rm **/*.json",
  `rm ${"{?,}".repeat(60)}x`,
  "tee notes.md <<END\nsee .claude/settings.json\nEND",
  "cat > notes.md <<END\nsee .claude/settings.json\nEND",
];

test("shell commands that may change hooks are asked about, and reads are not", async () => {
  const { shell } = await guarded();
  expect(CHANGES.filter((line) => !shell(line))).toEqual([]);
  expect(HARMLESS.filter(shell)).toEqual([]);
});

test("writes and edits count in any dialect's names, through links, and from MCP tools", async () => {
  const { t, asks } = await guarded();
  expect(asks("Write", { file_path: t.path(".claude/settings.json") })).toBe(true);
  expect(asks("EditFile", { path: "src/../tools/guard.js" })).toBe(true);
  expect(asks("write_file", { file_path: "alias/settings.json" })).toBe(true);
  expect(asks("write_file", { file_path: "dangling" })).toBe(true);
  expect(asks("run_shell_command", { command: "rm guard.js", dir_path: "tools" })).toBe(true);
  expect(asks("mcp__files__move_file", { source: "tools", destination: "old" })).toBe(true);
  expect(asks("Read", { file_path: t.path(".claude/settings.json") })).toBe(false);
  expect(asks("write_file", { file_path: "tools/other.js", content: ".claude/settings.json" })).toBe(false);
});

test("a project without trusted hooks is left alone", async () => {
  const { shell } = await guarded({ trusted: false });
  expect(CHANGES.filter(shell)).toEqual([]);
});

test("a folder counts for every script that trust covers", async () => {
  const t = scratch();
  t.write("package.json", { scripts: { guard: "node checks/guard" } });
  t.write("checks/guard.js", "");
  t.write(".hookrail/settings.json", { hooks: { BeforeTool: [group("shell", command("npm run -s guard"))] } });
  await t.trust();
  const hooks = await t.load({ standbys: false });
  expect(touchesHooks(hooks, { name: "shell", args: { command: "rm -r checks" } }, t.project)).toMatch(/guard\.js/);
});

test("a heredoc that a loop repeats is read once", async () => {
  const { shell } = await guarded();
  const loop = `for i in ${"1 ".repeat(5000)}; do python3 - <<END; done\n${"a.b\n".repeat(50_000)}`;
  expect(shell(`${loop}tools/guard.js\nEND`)).toBe(true);
});
