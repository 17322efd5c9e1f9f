import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { command, group, ROOT, scratch } from "../support/scratch.ts";

test("--json lists every entry, runs nothing, and exits with 1 only for an error", async () => {
  const t = scratch();
  const hooks = { BeforeTool: [group(undefined, command("touch ran; sh gone.sh", { name: "a" }))] };
  t.write("~/.hookrail/settings.json", { hooks });
  const sound = await t.cli(["check", "--json"]);
  expect(JSON.parse(sound.stdout).hooks).toEqual([
    {
      index: 1,
      name: "a",
      event: "BeforeTool",
      dialect: "hookrail",
      scope: "user",
      type: "command",
      timeoutMs: 60_000,
      status: "active",
      fingerprint: expect.stringMatching(/^[\da-f]{32}$/),
    },
  ]);
  t.write(".gemini/settings.json", "{ oops");
  expect([sound.code, (await t.cli(["check"])).code, t.exists("ran")]).toEqual([0, 1, false]);
});

test("the caret stands under the field, after tabs, Chinese text and a long line", async () => {
  const t = scratch();
  const lines = [
    '\ufeff{ "hooks": { "BeforeTool": [{ "hooks": [',
    '\t{\t"name": "守卫", "timeout": 5, "type": "command", "command": "true" },',
    `{ "type": "command", "command": "echo ${"a".repeat(500)}", "timeout": 6 }] }] } }`,
  ];
  t.write(".gemini/settings.json", lines.join("\r\n"));
  const { stdout } = await t.cli(["check"]);
  expect(stdout).toContain(".gemini/settings.json:2:18");
  expect(stdout).toContain(
    `   2 │ {    "name": "守卫", "timeout": 5, "type": "command", "command": "true" },\n     │ ${" ".repeat(21)}^`,
  );
  expect(stdout).toContain(`   3 │ …${"a".repeat(27)}", "timeout": 6 }] }] } }\n     │ ${" ".repeat(31)}^`);
});

test("a file's text neither drives the terminal nor shows a secret", async () => {
  const t = scratch();
  const token = `ghp_${"x".repeat(36)}`;
  t.write(
    ".gemini/settings.json",
    JSON.stringify({
      hooks: { BeforeTool: [group(undefined, command(`echo \u009b2J\u001b[2J ${token}`, { timeout: 1 }))] },
    }),
  );
  const { stdout } = await t.cli(["check"]);
  expect(stdout).toContain("[redacted]");
  for (const unwanted of ["\u009b", "\u001b", "xxxx"]) expect(stdout).not.toContain(unwanted);
});

test("--file needs a file that exists, and one dialect", async () => {
  const t = scratch();
  t.write("a.json", { hooks: { Stop: [group(undefined, command("true"))] } });
  const run = (...args: string[]) => t.cli(["check", "--file", ...args]);
  expect(await run("a.json", "--dialect", "claude")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 hook in 1 file"),
  });
  expect(await run("a.json")).toMatchObject({ code: 1, stderr: expect.stringContaining("--dialect claude") });
  expect(await run("b.json", "--dialect", "qwen")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no file"),
  });
});

test.each<[object, boolean]>([
  [command("true", { timeout: "10s", if: "Bash(git *)", env: { A: 1 } }), true],
  [{ type: "module", path: "a.mjs", onFailure: "continue" }, true],
  [{ type: "http", url: "https://example.test/", headers: { A: "b" } }, true],
  [{ type: "prompt", prompt: "Is it safe?" }, true],
  [command("true", { timeout: "soon" }), false],
  [command("true", { timout: 5000 }), false],
  [command("true", { async: "true" }), false],
  [command(" "), false],
  [{ type: "module" }, false],
])("the JSON Schema and the parser agree on %j", async (hook, valid) => {
  const schema = JSON.parse(readFileSync(join(ROOT, "dist/settings.schema.json"), "utf8"));
  const validate = new Ajv({ keywords: ["allowComments", "allowTrailingCommas"] }).compile(schema);
  const settings = { $schema: "a", hooks: { mode: "strict", BeforeTool: [group("shell", hook)] } };
  const t = scratch();
  t.write("~/.hookrail/settings.json", settings);
  expect([validate(settings), (await t.load()).diagnostics.length === 0]).toEqual([valid, valid]);
  expect(validate({ hooks: { BeforTool: [] } })).toBe(false);
});

test("a program that a guard needs is missed, unless the guard looks for it first", async () => {
  const t = scratch();
  t.write("needs.sh", 'line=$(jq -r .tool_input.command)\n# deno run x\necho "ruby $line"\n');
  t.write("looks.sh", "command -v yq >/dev/null || exit 2\nyq .\n");
  const hooks = ["sh needs.sh", "sh looks.sh", "uv run needs.sh"].map((line) => command(line));
  t.write(".gemini/settings.json", { hooks: { BeforeTool: [group(undefined, ...hooks)] } });
  const missed = async () =>
    JSON.parse((await t.cli(["check", "--json"], { env: { PATH: t.path("bin") } })).stdout)
      .diagnostics.filter(({ code }: { code: string }) => code === "missing-program")
      .map(({ message }: { message: string }) => message.split(",")[0]);
  expect(await missed()).toEqual(["needs.sh runs jq", "The command runs uv"]);
  for (const name of ["jq", "uv"]) chmodSync(t.write(`bin/${name}`, ""), 0o755);
  expect(await missed()).toEqual([]);
});
