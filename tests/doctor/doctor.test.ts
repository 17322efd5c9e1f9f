import { chmodSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFile, checkHooks } from "../../src/manage/doctor/index.ts";
import { shellNoise } from "../shell/noise.ts";
import { command, group, type Scratch, scratch } from "../support/scratch.ts";

const FILES = { hookrail: ".hookrail", codely: ".codely-cli", gemini: ".gemini", qwen: ".qwen", claude: ".claude" };
type Dialect = keyof typeof FILES;
const beforeTool = (dialect: Dialect) => (dialect === "qwen" || dialect === "claude" ? "PreToolUse" : "BeforeTool");

async function findings(t: Scratch, dialect: Dialect, hook: object, matcher?: string, event = beforeTool(dialect)) {
  t.write(`${FILES[dialect]}/settings.json`, {
    hooks: { ...(dialect === "codely" && { enabled: true }), [event]: [group(matcher, hook)] },
  });
  const { diagnostics } = checkHooks(await t.load());
  return diagnostics
    .filter(({ code }) => code !== "untrusted-options")
    .map((d) => `${d.severity} ${d.code}: ${d.message}`);
}

/** One finding that fits, or none. */
const only = (pattern: RegExp | null) => (pattern ? [expect.stringMatching(pattern)] : []);

test.each<[Dialect, unknown, RegExp | null]>([
  ["gemini", 10, /timeout-unit.*write 10000/],
  ["hookrail", 30, /write "30s"/],
  ["claude", 5000, /83 minutes.*write 5\./],
  ["gemini", 500, null],
  ["hookrail", "50ms", null],
  ["claude", 900, null],
  ["claude", 3600, null],
  ["qwen", 10, null],
  ["qwen", 5000, null],
])("%s with a timeout of %j", async (dialect, timeout, expected) => {
  expect(await findings(scratch(), dialect, command("true", { timeout }))).toEqual(only(expected));
});

test.each<[Dialect, string, RegExp | null, string?]>([
  ["gemini", "run_shel_command", /unknown-tool.*"run_shell_command"/],
  ["gemini", "^(write_file|replce)$", /"replce".*"replace"/],
  ["gemini", "Bash", /no tool "Bash".*"run_shell_command"/],
  ["claude", "bash", /no tool "bash".*"Bash"/],
  ["claude", "Bash(git push *)", /dead-matcher.*"if": "Bash\(git push \*\)"/],
  ["claude", "mcp__memory", /"mcp__memory__\.\*"/],
  ["gemini", "mcp__db__query", /"mcp_db_query"/],
  ["gemini", "write_file, replace", /Separate names with "\|"/],
  ["gemini", "git commit", /"if": "Bash\(git commit \*\)"/],
  ["hookrail", "/shell/", /dead-matcher.*without slashes/],
  ["claude", "Bash:git*", /dead-matcher.*"if"/],
  ["claude", "\\.env$", /dead-matcher.*"if"/],
  ["claude", 'tool == "Bash" && tool_input.command matches "npm"', /dead-matcher.*"if"/],
  ["gemini", "(", /bad-matcher/],
  ["gemini", ".*", /can never match.*"\*"/, "SessionStart"],
  ["claude", "startup|resum", /"resum".*"resume"/, "SessionStart"],
  ["claude", "Bash", /ignored-matcher/, "Stop"],
  ["claude", "Edit | Write, MultiEdit", null],
  ["claude", "mcp__memory__.*|my_own_tool", null],
  ["qwen", "Bash|Edit|run_shell_command", null],
  ["codely", "shell|Bash", null],
  ["gemini", "mcp_db_.*", null],
  ["codely", "startup|resume", null, "SessionStart"],
  ["claude", "prompt_input_exit", null, "SessionEnd"],
])("%s with the matcher %j", async (dialect, matcher, expected, event) => {
  expect(await findings(scratch(), dialect, command("true"), matcher, event)).toEqual(only(expected));
});

test.each<[Dialect, string, RegExp | null]>([
  ["codely", 'echo "$CODELY_PROJECT_DIR/a"', /fragile-placeholder.*its own quotes/],
  ["gemini", "echo ${GEMINI_PROJECT_DIR}/a", /is not quoted/],
  ["claude", "echo $CLAUDE_PROJECT_DIR/a", /is not quoted/],
  ["qwen", "echo '$QWEN_PROJECT_DIR'", /single quotes/],
  ["claude", 'echo "${CLAUDE_PLUGIN_ROOT}"', /unset-placeholder/],
  ["claude", 'echo "$QWEN_PROJECT_DIR"', /unset-placeholder/],
  ["claude", "[ -f a ] && cat a", /false-test-fails/],
  ["gemini", `echo '{"additionalContext":"a"}'`, /misplaced-context/],
  ["claude", 'echo "$CLAUDE_TOOL_INPUT" | grep -q push && exit 2; exit 0', /CLAUDE_TOOL_INPUT.*never set.*stdin/],
  ["claude", 'TOOL_INPUT=$(cat); echo "$TOOL_INPUT"', null],
  ["claude", "echo it's done", /bad-command/],
  ["gemini", "npm run lint", /noisy-stdout/],
  ["gemini", 'echo "$CHAT_TOKEN"', /withheld-variable: The command uses CHAT_TOKEN/],
  ["gemini", "echo $GEMINI_PROJECT_DIR/a", null],
  ["claude", 'D=$CLAUDE_PROJECT_DIR; echo "$(cd "$CLAUDE_PROJECT_DIR")" "${QWEN_PROJECT_DIR:-.}"', null],
  ["claude", `sh -c 'echo "$CLAUDE_PROJECT_DIR"'`, null],
  ["hookrail", 'echo $HOOKRAIL_PROJECT_DIR "$HOOKRAIL_PROJECT_DIR"', null],
  ["claude", "[ -f a ] && cat a || true", null],
  ["gemini", "npm run lint >&2 || exit 2", null],
])("%s with the command %j", async (dialect, line, expected) => {
  expect(await findings(scratch(), dialect, command(line))).toEqual(only(expected));
});

describe("scripts", () => {
  test.each<[string, string, string, RegExp | null]>([
    ["sh gone.sh", "a.sh", "", /^warning missing-script.*gone\.sh/],
    ["./a.sh", "a.sh", "#!/bin/sh\r\ntrue\r\n", /^error crlf-script/],
    ["sh a.sh", "a.sh", "true\r\n", /^warning crlf-script/],
    ["./a.sh", "a.sh", "\ufeff#!/bin/sh\n", /^error bom-script/],
    ["sh a.sh", "a.sh", 'TOKEN="${CHAT_TOKEN}"; echo $TOKEN', /a\.sh uses CHAT_TOKEN.*allowedEnvVars/],
    ["python3 a.py", "a.py", 'os.environ.get("API_KEY")', /uses API_KEY/],
    ["python3 a.py", "a.py", 'os.environ.get("CLAUDE_FILE_PATHS", "")', /unset-placeholder/],
    ["node a", "a.js", "const { API_KEY } = process.env", /a\.js uses API_KEY/],
    ["node a.js", "a.js", "fetch(process.env.SLACK_WEBHOOK_URL)", /uses SLACK_WEBHOOK_URL/],
    ["node a.js", "a.js", "readFileSync(input.transcript_path)", /vendor-transcript.*Gemini CLI/],
    ["node a.js", "a.js", "// process.env.API_KEY\r\nconst KEY = 1; `${KEY}`; process.env.HOME", null],
  ])("%s, where %s holds %j", async (line, name, content, expected) => {
    const t = scratch();
    t.write(name, content);
    expect(await findings(t, "gemini", command(line))).toEqual(only(expected));
  });

  test("only a script that is started by its path must be executable", async () => {
    const t = scratch();
    chmodSync(t.write("a.sh", "#!/bin/sh\n"), 0o644);
    expect(await findings(t, "gemini", command("./a.sh"))).toEqual(only(/^error not-executable/));
    expect(await findings(t, "gemini", command("sh a.sh"))).toEqual([]);
  });

  test("a secret that the hook asks for, or that its vendor passes on, is not withheld", async () => {
    const t = scratch();
    t.write("~/.claude/settings.json", { hooks: { Stop: [group(undefined, command('echo "$CHAT_TOKEN"'))] } });
    expect(await findings(t, "gemini", command('echo "$CHAT_TOKEN"', { allowedEnvVars: ["CHAT_TOKEN"] }))).toEqual([]);
  });
});

test("whole files: a switch left off, a name that nobody reads, comments, and a skipped entry's timeout", async () => {
  const t = scratch();
  const hooks = { BeforeTool: [group(undefined, command("true"), command("false"))] };
  t.write("~/.codely-cli/settings.json", { hooks });
  t.write(".claude/hooks.json", { hooks });
  t.write(".claude/settings.json", '{ "hooks": {\n// note\n"Stop": [{ "command": "true", "timeout_ms": 5 }] } }');
  const found = checkHooks(await t.load()).diagnostics.map(({ code, line }) => `${code}:${line}`);
  expect(found).toEqual(["not-enabled:6", "unread-file:1", "not-strict-json:2", "flat-entry:3", "timeout-unit:3"]);
  expect(
    checkFile(t.path(".claude/hooks.json"), undefined, { projectDir: t.project, env: t.env }).diagnostics,
  ).toContainEqual(expect.objectContaining({ code: "unread-file" }));
});

test("no command and no matcher makes it throw", () => {
  const t = scratch();
  const dialects = fc.constantFrom(...(Object.keys(FILES) as Dialect[]));
  const property = fc.property(dialects, shellNoise, shellNoise, (dialect, line, matcher) => {
    const file = t.write("any.json", { hooks: { [beforeTool(dialect)]: [group(matcher, command(line))] } });
    return checkFile(file, dialect, { projectDir: t.project, env: t.env }).hooks.length === 1;
  });
  fc.assert(property, { seed: 13, numRuns: 1000 });
});

test("a prompt hook without a model is reported where hookrail is what runs it", async () => {
  const t = scratch();
  const judge = { type: "prompt", prompt: "Is it safe?" };
  expect(await findings(scratch(), "claude", judge)).toEqual([]);
  expect(await findings(t, "hookrail", judge)).toEqual(only(/warning no-model.*deny every call/));
  Object.assign(t.env, { OPENAI_MODEL: "any", OPENAI_API_KEY: "made-up" });
  expect(await findings(t, "hookrail", judge)).toEqual([]);
});

test.each([
  ["sh g.sh", ["project-script"]],
  ['sh "$HOOKRAIL_PROJECT_DIR/g.sh"', ["project-script"]],
  ["sh ~/g.sh", []],
])("a user's hook that runs %s", async (line, codes) => {
  const t = scratch();
  for (const file of ["g.sh", "~/g.sh"]) t.write(file, "");
  t.write("~/.hookrail/settings.json", { hooks: { BeforeTool: [group("shell", command(line))] } });
  expect(checkHooks(await t.load()).diagnostics.map(({ code }) => code)).toEqual(codes);
});

test.each<[Dialect, string]>([
  ["hookrail", "Bash|Write"],
  ["codely", "task|search_file_content|delegate_to_agent"],
])("%s knows the aliases %s", async (dialect, matcher) => {
  expect(await findings(scratch(), dialect, command("true"), matcher)).toEqual([]);
});
