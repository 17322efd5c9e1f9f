import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { shellCall } from "../../src/handlers/command/shells.ts";
import { scratch } from "../support/scratch.ts";
import { handlerIn, until } from "./support.ts";

const AWKWARD = `Bob's "新 项目" $(touch pasted) \`touch pasted\` $& * ; a=b`;

describe("placeholders", () => {
  test.each([
    "cat $PROJECT_DIR/f",
    "cat ${PROJECT_DIR}/f",
    'cat "$PROJECT_DIR/f"',
    'cat "${PROJECT_DIR}"/f',
    "cat '$PROJECT_DIR/f'",
    "cat '${PROJECT_DIR}'/f",
    "cat ${PROJECT_DIR:-.}/f",
    "cat ${PROJECT_DIR:-$(pwd)}/f",
    "cat ${NOTHING:-$PROJECT_DIR}/f",
    "cat < $PROJECT_DIR/f",
    "cd / && cd $PROJECT_DIR && cat f",
    'echo "$(cat $PROJECT_DIR/f)"',
    "echo `cat $PROJECT_DIR/f`",
    'for f in $PROJECT_DIR/f*; do cat "$f"; done',
    "[ -f $PROJECT_DIR/f ] && echo found",
    "bash -c 'cat $PROJECT_DIR/f'",
    'sh -ec "cat $PROJECT_DIR/f"',
    `bash -c "cat '$PROJECT_DIR/f'"`,
    `timeout 20 sh -c 'cat "$PROJECT_DIR/f"'`,
    "eval 'cat $PROJECT_DIR/f'",
    'cat "$(cat <<END\n$PROJECT_DIR/f\nEND\n)"',
    "echo '汉🙂' >/dev/null; cat $PROJECT_DIR/f",
  ])("%s", async (line) => {
    const t = scratch({ projectName: AWKWARD });
    t.write("f", "found\n");
    expect(await handlerIn(t).run(line)).toMatchObject({ code: 0, stdout: "found\n", stderr: "" });
    expect(t.exists("pasted")).toBe(false);
  });

  test("single quotes stay literal unless the protocol says otherwise, as do other names and escapes", async () => {
    const { run } = handlerIn(scratch());
    expect((await run("echo '$PROJECT_DIR'", { quotedPlaceholders: false })).stdout).toBe("$PROJECT_DIR\n");
    expect((await run("echo '$PROJECT_DIRS $HOME' \\$PROJECT_DIR")).stdout).toBe("$PROJECT_DIRS $HOME $PROJECT_DIR\n");
  });

  test("with args they are plain text, and nothing else is expanded", async () => {
    const t = scratch({ projectName: AWKWARD });
    t.write("show", '#!/bin/sh\nprintf "%s|" "$@"');
    const { stdout } = await handlerIn(t).run("${PROJECT_DIR}/show", {
      args: ["${PROJECT_DIR}/a b", "$HOME", "*", ""],
    });
    expect(stdout).toBe(`${t.project}/a b|$HOME|*||`);
  });
});

describe("missing scripts", () => {
  test.each([
    "python3 gone.py",
    "sh hooks/gone.sh",
    "bash $PROJECT_DIR/gone.sh",
    "node gone.js",
    "./gone.sh",
    "python3 gone.py 2>/dev/null",
    "cd . && python3 gone.py && sh here.sh",
    "true; cat | python3 gone.py",
    "bash -c 'python3 gone.py'",
    'python3 "${UNSET}/gone.py"',
    'python3 "$(dirname "$HOME")/gone.py"',
    "$(command -v python3) gone.py",
    "npm run -s guard",
    "sh gone.sh; exit $?",
    "python3 gone.py || exit $?",
    "python3 hooks/gone.*",
    "perl gone.pl",
    "awk -f hooks/gone.awk",
    "cat | jq -e -f gone.jq",
  ])("%s is a failure", async (line) => {
    const t = scratch();
    t.write("here.sh", "exit 2");
    t.write("package.json", { scripts: { guard: "python3 gone.py" } });
    const { failure } = await handlerIn(t).run(line);
    expect(failure).toEqual({ kind: "missing-script", message: expect.stringContaining("gone.") });
  });

  test.each([
    "sh here.sh",
    "[ -f gone.sh ] && . ./gone.sh; exit 2",
    "sh gone.sh; echo refused >&2; exit 2",
    "sh gone.sh; sh here.sh",
    "sh here.sh && python3 gone.py",
    "python3 gone.py || exit 2",
    "if [ -f gone.py ]; then python3 gone.py; else echo gone.py not found >&2; exit 2; fi",
    "node guard",
    "test -f gone.py || { echo 'gone.py not found' >&2; exit 2; }; python3 gone.py",
    'sh "$UNSET/gone.sh"; sh here.sh',
    "sh closed.sh",
    "awk '{ exit 2 }' || exit 2; awk -f gone.awk",
  ])("%s still denies", async (line) => {
    const t = scratch();
    t.write("here.sh", "exit 2");
    t.write("guard.js", "process.exit(2)");
    t.write("closed.sh", "python3 gone.py || exit 2");
    expect(await handlerIn(t).run(line)).toMatchObject({ kind: "exited", code: 2 });
  });

  test.skipIf(spawnSync("uv", ["--version"]).error)("under uv", async () => {
    const { run } = handlerIn(scratch());
    expect((await run("uv run --offline hooks/gone.py")).failure.kind).toBe("missing-script");
    expect(await run("uv run --offline hooks/gone.py || exit 2")).toMatchObject({ kind: "exited", code: 2 });
  });

  test("with args", async () => {
    const { run } = handlerIn(scratch());
    expect((await run("python3", { args: ["gone.py"] })).failure.kind).toBe("missing-script");
    expect((await run("./gone", { args: [] })).failure.kind).toBe("missing-script");
    expect((await run("no-such-program", { args: [] })).failure.message).toMatch(/no-such-program was not found/);
  });
});

test("a hook follows the event's folder only if it may, the folder exists, and it names no relative script", async () => {
  const t = scratch();
  t.write("web/a", "");
  t.write("where.sh", "pwd");
  const { run } = handlerIn(t);
  const where = async (line: string, options = {}) =>
    (await run(line, { cwd: t.path("web"), followsCwd: true, ...options })).stdout.trim();
  expect(await where("pwd")).toBe(t.path("web"));
  expect(await where("sh $PROJECT_DIR/where.sh")).toBe(t.path("web"));
  expect(await where("sh where.sh")).toBe(t.project);
  expect(await where('sh "$PWD/where.sh"')).toBe(t.project);
  t.write("web/Makefile", "");
  t.write("web/mine.py", "");
  for (const line of ["npm run lint", "make lint", "python3 -m mine", "for f in *.sh; do sh $f; done"]) {
    expect(await where(`pwd; exit; ${line}`)).toBe(t.project);
  }
  expect(await where("pwd; exit; python3 -m pytest")).toBe(t.path("web"));
  expect(await where("pwd", { cwd: t.path("gone") })).toBe(t.project);
  expect(await where("pwd", { followsCwd: false })).toBe(t.project);
});

test.each([false, true])("no start-up file is read, at any depth (standbys: %s)", async (standbys) => {
  const t = scratch();
  for (const name of [".bashrc", ".bash_profile", ".profile", "env.sh"]) t.write(`~/${name}`, "echo Welcome");
  const { run } = handlerIn(t, { standbys });
  const inherited = { BASH_ENV: t.path("~/env.sh") };
  for (const line of ["echo hi", "bash -c 'echo hi'"]) expect((await run(line, { inherited })).stdout).toBe("hi\n");
  expect((await run("bash", { args: ["-c", "echo hi"], inherited })).stdout).toBe("hi\n");
  expect((await run("echo hi", { env: inherited })).stdout).toBe("Welcome\nhi\n");
});

test("Python reads and writes UTF-8 in any locale", async () => {
  const inherited = { LC_ALL: "C", PYTHONIOENCODING: "latin-1", PYTHONCOERCECLOCALE: "0" };
  const result = await handlerIn(scratch()).run(`python3 -c 's = input(); print(len(s), s)'`, {
    json: "汉字",
    inherited,
  });
  expect(result.stdout).toBe("2 汉字\n");
});

test.each([false, true])("stdio can be opened by name, as with real pipes (standbys: %s)", async (standbys) => {
  const t = scratch();
  const { run, prepare } = handlerIn(t, { standbys });
  t.write("g.js", "");
  await run("node g.js");
  t.write("g.js", 'console.log(require("fs").readFileSync("/dev/stdin", "utf8")); process.exitCode = 2');
  const inline = "cat /dev/stdin > /dev/stdout; echo no > /dev/stderr; exit 2";
  if (standbys) await prepare(inline);
  expect(await run(inline)).toMatchObject({ code: 2, stdout: '{"n":1}', stderr: "no\n", warm: standbys });
  expect(await run("node g.js")).toMatchObject({ code: 2, stdout: '{"n":1}\n' });
  expect(await run("node", { args: ["g.js"] })).toMatchObject({ code: 2, stdout: '{"n":1}\n' });
});

test("output that is relayed may trail the exit", async () => {
  expect((await handlerIn(scratch()).run("exec > >(sleep 0.2; cat); echo deny")).stdout).toBe("deny\n");
});

test("too much output does not cost a deny", async () => {
  const { run } = handlerIn(scratch());
  const flood = "head -c 20000000 /dev/zero";
  expect((await run(`${flood}; exit 2`)).code).toBe(2);
  for (const line of [`${flood} >&2; echo deny`, `${flood}; echo; echo deny`]) {
    const { failure, stdout } = await run(line);
    expect([failure.kind, stdout.slice(-5)]).toEqual(["too-much-output", "deny\n"]);
  }
});

test("each way of failing has its own kind", async () => {
  const { run } = handlerIn(scratch());
  expect((await run("sleep 60", { timeoutMs: 50 })).failure.kind).toBe("timeout");
  expect(await run("echo no; kill -KILL $$")).toMatchObject({ failure: { kind: "killed" }, stdout: "no\n" });
  expect((await run("yes")).failure.kind).toBe("too-much-output");
  expect((await run("true", { signal: AbortSignal.abort() })).failure.kind).toBe("aborted");
  expect((await run("true", { shell: "no-such-shell" })).failure.kind).toBe("not-started");
});

test("close ends what is running or queued", async () => {
  const t = scratch();
  const { run, handler } = handlerIn(t);
  const running = Array.from({ length: 40 }, () => run(": > up; sleep 60"));
  await until(() => t.exists("up"));
  await handler.close();
  expect(new Set((await Promise.all(running)).map(({ failure }) => failure.kind))).toEqual(new Set(["aborted"]));
});

test("200 events at once lose no deny to a 2 s timeout", { timeout: 180_000 }, async () => {
  const t = scratch();
  t.write("guard.js", 'require("fs").readFileSync(0); process.exit(2)');
  const { run } = handlerIn(t, { standbys: true });
  const outcomes = await Promise.all(Array.from({ length: 200 }, () => run("node guard.js", { timeoutMs: 2000 })));
  expect(outcomes.filter(({ code }) => code !== 2)).toEqual([]);
});

describe("shells", () => {
  test("the default is bash; others get -c", async () => {
    const t = scratch();
    const { run } = handlerIn(t);
    expect((await run("[[ a == a ]] && echo $0")).stdout).toMatch(/bash\n$/);
    expect((await run("echo $0", { shell: "sh" })).stdout).toMatch(/(^|\/)sh\n$/);
    expect((await run("print('$PROJECT_DIR')", { shell: "python3" })).stdout).toBe("$PROJECT_DIR\n");
  });

  test("on Windows the default is PowerShell, and cmd gets its own quoting", () => {
    const [place, placeholders] = [
      { env: {}, cwd: "C:\\p", windows: true },
      { names: ["DIR"], inSingleQuotes: false },
    ];
    expect(shellCall(undefined, "x", placeholders, place).program).toBe("powershell");
    expect(shellCall("cmd", 'node $DIR\\a.js "${DIR}\\b"', placeholders, place)).toEqual({
      program: "cmd",
      args: ["/d", "/s", "/c", '"node "%DIR%"\\a.js "%DIR%\\b""'],
      verbatim: true,
    });
  });
});

describe.skipIf(spawnSync("pwsh", ["-Version"]).error)("PowerShell", () => {
  const shell = "powershell";

  test.each([
    ["exit 2", 2],
    ["sh -c 'exit 2'", 2],
    ["sh -c 'exit 2'; Write-Output done # a comment", 2],
    ["./deny.ps1", 2],
    ["& $PROJECT_DIR/deny.ps1", 2],
    ["sh -c 'exit 3'", 3],
    ["sh -c 'exit 1'; Write-Output fine", 0],
    ["Get-Item gone", 1],
  ])("%s exits %i", async (line, code) => {
    const t = scratch();
    t.write("deny.ps1", "exit 2");
    expect(await handlerIn(t).run(line, { shell })).toMatchObject({ kind: "exited", code });
  });

  test.each(["[Console]::In.ReadToEnd()", "$input"])("%s is the event, in UTF-8", async (reader) => {
    const { stdout } = await handlerIn(scratch()).run(`(${reader} | ConvertFrom-Json).a`, {
      shell,
      json: '{"a":"汉字"}',
    });
    expect(stdout).toBe("汉字\n");
  });

  test("placeholders work in every spelling, for any path", async () => {
    const t = scratch({ projectName: AWKWARD.replace(/[*`]/g, "") });
    const forms = [
      "$PROJECT_DIR/f",
      "${PROJECT_DIR}/f",
      '"$PROJECT_DIR/f"',
      "'$PROJECT_DIR/f'",
      '"$env:PROJECT_DIR/f"',
    ];
    const line = `${forms.map((form) => `Write-Output ${form}`).join("; ")}; Write-Output '$PROJECT_DIR $x ''"\`'`;
    const { stdout } = await handlerIn(t).run(line, { shell });
    expect(stdout).toBe(`${`${t.project}/f\n`.repeat(forms.length)}${t.project} $x '"\`\n`);
  });

  test("a missing script is a failure", async () => {
    expect((await handlerIn(scratch()).run("./gone.ps1", { shell })).failure.kind).toBe("missing-script");
  });
});
