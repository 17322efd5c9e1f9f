import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { processEnds } from "../support/process-ends.ts";
import { BIN, command, group, prints, ROOT, scratch } from "../support/scratch.ts";

const EXAMPLES = join(ROOT, "examples/python");

function setUp() {
  const t = scratch();
  t.write("bin/hookrail", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"`);
  const guard = `if grep -q 禁止; then ${prints({ decision: "deny", reason: "不行" })}; fi`;
  t.write("~/.hookrail/settings.json", {
    hooks: {
      BeforeTool: [group("shell", command(guard, { statusMessage: "Checking" }))],
      BeforeAgent: [group(undefined, command("echo $$ > pid.new; mv pid.new pid; exec sleep 100"))],
    },
  });
  const env = { ...t.env, PATH: `${t.path("bin")}:${t.env.PATH}`, PYTHONPATH: EXAMPLES, PYTHONUTF8: "1" };
  const python = (...args: string[]) => promisify(execFile)("python3", ["-B", ...args], { cwd: t.project, env });
  return { t, python };
}

test("the example asks about commands", async () => {
  const { stdout } = await setUp().python(join(EXAMPLES, "would_run.py"), "ls", "echo 禁止");
  expect(stdout).toBe("would run: ls\ndeny: echo 禁止 (不行)\n");
});

test("the client serves threads, notices, errors and aborts", async () => {
  const script = `
import json
from concurrent.futures import ThreadPoolExecutor
from hookrail_client import Hookrail, HookrailError

notices = []
with Hookrail(on_notice=notices.append) as hookrail:
    session = hookrail.open(id="s")
    ask = lambda line: session.fire("BeforeTool", tool_name="shell", tool_input={"command": line})["decision"]
    decisions = list(ThreadPoolExecutor(4).map(ask, ["ls", "禁止"] * 4))
    slow = session.enter_agent("helper").start("BeforeAgent", prompt="p")
    slow.abort()
    codes = [slow.exception().code, session.start("Nonsense").exception().code]
    session.activate_skill("none")
    session.settled()
    background = session.take_background()
try:
    ask("ls")
except HookrailError as error:
    print(json.dumps([decisions, codes, notices[0]["statusMessage"], background, str(error)]))`;
  const { stdout } = await setUp().python("-c", script);
  const decisions = Array(4).fill(["continue", "deny"]).flat();
  expect(JSON.parse(stdout)).toEqual([decisions, [-32800, -32602], "Checking", [], "hookrail has ended."]);
});

test("a client that dies takes its hooks with it", async () => {
  const { t, python } = setUp();
  const script = `
import os, time
from hookrail_client import Hookrail
Hookrail().open().start("BeforeAgent", prompt="p")
while not os.path.exists("pid"): time.sleep(0.02)
os._exit(0)`;
  await python("-c", script);
  await processEnds(Number(t.read("pid")));
});

test("a Ctrl-C that the program handles leaves the server running", async () => {
  const script = `
import os, signal
from hookrail_client import Hookrail
os.setpgid(0, 0)
signal.signal(signal.SIGINT, lambda *_: None)
with Hookrail() as hookrail:
    session = hookrail.open()
    os.killpg(os.getpid(), signal.SIGINT)
    print(session.fire("BeforeTool", tool_name="shell", tool_input={"command": "禁止"})["decision"])`;
  expect(await setUp().python("-W", "error", "-c", script)).toEqual({ stdout: "deny\n", stderr: "" });
});

test("output that is not the server's is an error, and closing does not hang on it", async () => {
  const script = `
from hookrail_client import Hookrail, HookrailError
try:
    with Hookrail(["sh", "-c", "echo Welcome; exec hookrail serve >&2"]) as hookrail:
        hookrail.open()
except HookrailError:
    print("no verdict")`;
  expect((await setUp().python("-c", script)).stdout).toBe("no verdict\n");
});
