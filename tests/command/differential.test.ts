// A script must see and do the same from a standby, from a direct start, and through a plain shell.
import { symlinkSync } from "node:fs";
import { builtinModules } from "node:module";
import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { type Scratch, scratch } from "../support/scratch.ts";
import { handlerIn } from "./support.ts";

const BIG = JSON.stringify({ text: "汉字🙂".repeat(120_000) });

/** The gate's frames stand at the bottom of a Node stack trace. */
const seen = ({ warm, queuedMs, stderr, ...outcome }: any) => ({
  ...outcome,
  stderr: stderr.replace(/^ +at .*\n/gm, ""),
});

async function compare(t: Scratch, line: string, options = {}) {
  const plain = await handlerIn(t).run(line, options);
  const first = handlerIn(t, { standbys: true });
  const direct = await first.run(line, options);
  await first.handler.close();
  const fresh = handlerIn(t, { standbys: true });
  await fresh.prepare(line, options);
  const warm = await fresh.run(line, options);
  expect([plain.warm, direct.warm, warm.warm]).toEqual([false, false, true]);
  expect(seen(direct)).toEqual(seen(plain));
  expect(seen(warm)).toEqual(seen(plain));
  return plain;
}

const NODE_VIEW = `const view = (extra) => console.log(JSON.stringify({
  ...extra, argv: process.argv, argv0: process.argv0, execArgv: process.execArgv, cwd: process.cwd(), umask: process.umask(),
  env: Object.entries(process.env).sort(), globals: Object.keys(globalThis), resources: process.getActiveResourcesInfo(),
}));`;
const PYTHON_VIEW = `import json, os, re, sys
print(json.dumps([sys.argv, sys.orig_argv, sys.path, sys.executable, repr(sys.flags), __name__, __file__, os.getcwd(),
  sorted(os.environ.items()), sorted(os.listdir("/proc/self/fd")), getattr(sys.modules.get("sitecustomize"), "__file__", None),
  sorted(globals()), sys.stdin.read()]))`;
const SHELL_VIEW = `echo "$_ $? $0 $* $- $LINENO"; env | sort; ls /proc/self/fd; cat; trap; umask`;
const BASH_VIEW = `${SHELL_VIEW}; declare -F; compgen -v | grep -v PIPESTATUS; shopt; echo "\${BASH_SOURCE[*]} $SHLVL"`;

describe("Node", () => {
  test.each([
    [
      "CommonJS",
      "g.js",
      `${NODE_VIEW} view({ main: require.main === module, id: module.id, cache: Object.keys(require.cache), paths: module.paths })`,
      0,
    ],
    [
      "ESM",
      "g.mjs",
      `import fs from "node:fs"; ${NODE_VIEW} view({ url: import.meta.url, main: [import.meta.main, typeof process.mainModule], input: fs.readFileSync(0, "utf8").length })`,
      0,
    ],
    [
      "the order of tasks",
      "g.js",
      `Promise.resolve().then(() => console.log("p")); process.nextTick(console.log, "t"); setImmediate(console.log, "i"); console.log("s")`,
      0,
    ],
    [
      "a large synchronous read and write",
      "g.js",
      `const fs = require("fs"); const input = fs.readFileSync(0); fs.writeSync(1, input); fs.writeSync(2, input)`,
      0,
    ],
    ["a streamed echo", "g.js", "process.stdin.pipe(process.stdout)", 0],
    [
      "async iteration",
      "g.mjs",
      "let n = 0; for await (const c of process.stdin) n += c.length; console.error(n); process.exitCode = 2",
      2,
    ],
    ["process.exit", "g.js", 'console.error("no"); process.exit(2)', 2],
    ["preloaded modules", "g.mjs", `${NODE_VIEW} view(); // ${builtinModules.map((name) => `"${name}"`)}`, 0],
    ["a throw", "g.js", 'throw new Error("boom")', 1],
    ["a throw after exitCode is set", "g.js", 'process.exitCode = 2; setTimeout(() => { throw new Error("boom") })', 1],
    ["a rejection", "g.mjs", 'await Promise.reject(new Error("boom"))', 1],
    ["a syntax error", "g.js", "}{", 1],
    ["an await that never settles", "g.mjs", "await new Promise(() => {})", 13],
    [
      "an exit listener that denies",
      "g.js",
      'process.on("exit", () => { console.log("late"); process.exitCode = 2 })',
      2,
    ],
    ["a one-time exit listener", "g.js", 'process.prependOnceListener("exit", () => { process.exitCode = 2 })', 2],
    [
      "an exit listener that defers",
      "g.js",
      'process.prependOnceListener("exit", async () => { await 0; console.log("late") })',
      0,
    ],
    [
      "a wrapped emit",
      "g.js",
      'const { emit } = process; process.emit = function (name, ...rest) { const r = emit.call(this, name, ...rest); if (name === "exit") process.reallyExit(2); return r }',
      2,
    ],
    ["a made-up exit event", "g.js", 'process.emit("exit", 0); process.exitCode = 2', 2],
    ["beforeExit", "g.js", 'process.once("beforeExit", () => setTimeout(() => process.exit(2), 5))', 2],
    [
      "a signal",
      "g.js",
      'console.log("x"); process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 9e3)',
      undefined,
    ],
    [
      "a Worker",
      "g.js",
      `new (require("worker_threads").Worker)("console.log(process.execArgv, Object.keys(require.cache))", { eval: true })`,
      0,
    ],
    [
      "a fork",
      "g.js",
      `if (process.send) console.log(process.execArgv); else require("child_process").fork(__filename)`,
      0,
    ],
    ["a child's descriptors", "g.js", `require("child_process").execSync("ls /proc/self/fd", { stdio: "inherit" })`, 0],
    ["a closed stdout", "g.js", 'require("fs").closeSync(2); console.log("a"); process.exitCode = 2', 2],
  ])("%s", async (_name, file, source, code) => {
    const t = scratch();
    t.write(file, source);
    expect((await compare(t, `node ${file} a 'b c'`, { json: BIG })).code).toBe(code);
  });

  test.each(["./g.js a", "$PROJECT_DIR/link", "node --no-warnings link", `node -e "$(cat g.js | tail -n +2)"`])(
    "%s",
    async (line) => {
      const t = scratch({ projectName: "a b" });
      symlinkSync(t.write("g.js", `#!/usr/bin/env node\n${NODE_VIEW} view()`), t.path("link"));
      expect((await compare(t, line)).code).toBe(0);
    },
  );

  test.each([
    ["g.js", 'const p = require("pkg"); console.log(p.view(), require("./lib/own"), Object.keys(require.cache))'],
    ["g.mjs", 'import p from "pkg"; import own from "./lib/own.js"; console.log(p.view().slice(0, 4), own)'],
    ["g.js", 'require("pkg").fail()'],
    ["g.js", 'require("./lib/broken")'],
    ["g.js", 'require("./lib/dynamic").then(console.log)'],
    ["g.js", 'require("module").wrapper[0] += "console.log(1);"; require("pkg")'],
    ["g.js", 'if (!process.pid) require("pkg"); try { require("absent") } catch (error) { console.log(error.code) }'],
  ])("modules compiled ahead: %s %s", async (file, source) => {
    const t = scratch();
    t.write("node_modules/pkg/package.json", { exports: "./main.js" });
    t.write("node_modules/pkg/inner.js", "\uFEFFconsole.log('loaded'); module.exports = 1");
    t.write(
      "node_modules/pkg/main.js",
      `#!/bin/sh\nexports.fail = () => null.x; exports.view = () => [this === exports, __filename, __dirname, require("./inner"),
        module.parent?.id, require.main?.id, require.resolve("./inner"), /main.js:[0-9:]+/.exec(new Error().stack)[0]]`,
    );
    t.write("lib/own.js", "module.exports = [arguments.length, module.loaded]");
    t.write("lib/broken.js", "}{");
    t.write("lib/dynamic.js", 'module.exports = import("./own.js")');
    t.write(file, source);
    await compare(t, `node ${file}`);
  });

  test("inline code, args, and sh", async () => {
    const t = scratch();
    t.write("g.js", `${NODE_VIEW} view()`);
    expect((await compare(t, `node -e '${NODE_VIEW} view()' a`)).code).toBe(0);
    expect((await compare(t, "node", { args: ["g.js", "a"] })).code).toBe(0);
    expect((await compare(t, "node g.js", { shell: "sh" })).code).toBe(0);
  });
});

describe("Python", () => {
  test.each([
    ["what it sees", "python3 g.py a", PYTHON_VIEW, 0],
    ["by env", "./g.py a", `#!/usr/bin/env python3\n${PYTHON_VIEW}`, 0],
    ["by path, with a flag", "./g.py a", `#!/usr/bin/python3 -u\n${PYTHON_VIEW}`, 0],
    ["isolated", "python3 -I g.py", PYTHON_VIEW, 0],
    ["a deny", "python3 g.py", "import sys\nprint('no', file=sys.stderr)\nsys.exit(2)", 2],
    ["a traceback", "python3 g.py", "import json\njson.loads('{')", 1],
    [
      "work at exit",
      "python3 g.py",
      "import atexit, json\nclass A:\n  def __del__(s): print('del')\na = A(); a.a = a\natexit.register(print, 'bye')\nf = open(1, 'w', closefd=False); f.write('unflushed')",
      0,
    ],
  ])("%s", async (_name, line, source, code) => {
    const t = scratch();
    t.write("g.py", source);
    expect((await compare(t, line, { json: BIG })).code).toBe(code);
  });

  test("a module beside the script beats a preloaded one", async () => {
    const t = scratch();
    t.write("hooks/g.py", "import json\nprint(json.MINE, input())");
    t.write("hooks/json.py", "MINE = 1");
    expect((await compare(t, "python3 hooks/g.py")).stdout).toBe('1 {"n":1}\n');
  });
});

test("Python: a module on a path that the script adds beats a preloaded one", async () => {
  const t = scratch();
  t.write("g.py", "import sys\nsys.path.insert(0, 'lib')\nimport glob\nprint(glob.MINE)");
  t.write("lib/glob.py", "MINE = 1");
  expect((await compare(t, "python3 g.py")).stdout).toBe("1\n");
});

test("Python: the user's first package, installed while a standby waits, is found", async () => {
  const t = scratch();
  const { run, prepare } = handlerIn(t, { standbys: true });
  const site = (await run("/usr/bin/python3 -m site --user-site")).stdout.trim();
  t.write("g.py", "import mine");
  await prepare("/usr/bin/python3 g.py");
  t.write(`~/${relative(t.home, site)}/mine.py`, "print(1)");
  expect(await run("/usr/bin/python3 g.py")).toMatchObject({ warm: true, stdout: "1\n" });
});

test("Node: a standby gives a large event whole to a script that has touched process.stdin", async () => {
  const t = scratch();
  t.write("g.mjs", 'import "node:process"; import fs from "node:fs"; console.log(fs.readFileSync(0, "utf8").length)');
  const { run, prepare } = handlerIn(t, { standbys: true });
  await prepare("node g.mjs");
  const json = BIG.repeat(8);
  expect(await run("node g.mjs", { json })).toMatchObject({ warm: true, stdout: `${json.length}\n` });
});

test.each([
  'import "node:process"; import fs from "node:fs"; console.log(fs.readFileSync(0, "utf8").length)',
  'import fs from "node:fs"; console.log(fs.readFileSync(process.stdin.fd, "utf8").length)',
  'let length = 0; for await (const chunk of process.stdin.setEncoding("utf8")) length += chunk.length; console.log(length)',
])("Node: so does a cold run of %s", async (script) => {
  const t = scratch();
  t.write("g.mjs", script);
  const json = BIG.repeat(8);
  expect(await handlerIn(t).run("node g.mjs", { json })).toMatchObject({ warm: false, stdout: `${json.length}\n` });
});

describe("shell", () => {
  test.each([
    ["bash g.sh a", BASH_VIEW],
    ["./g.sh a", `#!/bin/bash\n${BASH_VIEW}`],
    ["./g.sh a", `#!/usr/bin/env bash\n${BASH_VIEW}`],
    ["./g.sh a", `#!/bin/bash -eu\n${BASH_VIEW}`],
    ["./g.sh a", `#!/bin/sh\n${SHELL_VIEW}`],
    ["./g.sh a", SHELL_VIEW],
    ["sh g.sh a", SHELL_VIEW],
    ["bash -x g.sh", "echo traced"],
    ["./g.sh", "#!/bin/bash\nkill -TERM $$"],
    ["./g.sh", "#!/bin/bash\nif then"],
    [BASH_VIEW, ""],
    ["cat | bash g.sh || exit 2", "exit 1"],
    ["perl -e 'kill 9, $$'", ""],
    ["if then", ""],
  ])("%s with %j", async (line, source) => {
    const t = scratch();
    t.write("g.sh", source);
    await compare(t, line);
  });

  test("inline sh", async () => {
    expect((await compare(scratch(), `${SHELL_VIEW}\nexit 2`, { shell: "sh" })).code).toBe(2);
  });
});
