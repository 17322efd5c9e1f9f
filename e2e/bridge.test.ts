import { describe, expect, test } from "vitest";
import { writeGuards } from "../tests/bridge/guards.ts";
import { eventually, install, isRunning, resident, writeHooks } from "../tests/bridge/support.ts";
import { command, group, prints, type Scratch, scratch } from "../tests/support/scratch.ts";
import { AGENTS, type AgentName, runAgent } from "./support/agents.ts";
import type { Call } from "./support/model.ts";

const when = (word: string, then: string) => `if grep -q ${word}; then ${then}; fi`;
const context = (additionalContext: string) => prints({ hookSpecificOutput: { additionalContext } });

describe.each(Object.keys(AGENTS) as AgentName[])("%s", (agent) => {
  const { tools, settings } = AGENTS[agent];
  const shell = (line: string) => ({ name: tools.shell, args: { command: line } });
  const touch = (...files: string[]) => files.map((file) => shell(`touch ${file}`));

  function writeOwnAllow(box: Scratch) {
    const event = agent === "gemini" ? "BeforeTool" : "PreToolUse";
    const allow = { hookSpecificOutput: { hookEventName: event, permissionDecision: "allow" } };
    box.write(`~/.${agent}/settings.json`, { ...settings, hooks: { [event]: [group("*", command(prints(allow)))] } });
  }

  async function run(box: Scratch, calls: Call[], env = {}) {
    await box.trust();
    await install(box, agent);
    return runAgent(agent, box, calls, env);
  }

  test("a guard from every dialect blocks its command and passes a harmless one, and each runs once", async () => {
    const box = scratch({ projectName: "my project" });
    const guards = writeGuards(box);
    box.write(`~/.${agent}/settings.json`, settings);
    await install(box, agent, "--user");
    const refused = touch(...guards.map((name) => `stop-${name}`));
    const { told } = await run(box, [...refused, shell("mv runs earlier-runs"), ...touch("harmless")]);
    for (const name of guards) {
      expect(box.exists(`stop-${name}`), name).toBe(false);
      expect(told).toContain(`${name} says no`);
    }
    expect(box.exists("harmless")).toBe(true);
    expect(box.read("runs").trim().split("\n").sort()).toEqual([...guards].sort());
  });

  test("a guard blocks after a banner, a crash, a timeout and the death of the resident", async () => {
    const box = scratch();
    const deny = prints({ decision: "deny", reason: "noisy no" });
    const hooks = [
      command(when("banner", `echo Welcome; ${deny}`)),
      command(when("crash", "exit 1"), { onFailure: "block" }),
      command(when("hang", "sleep 60"), { onFailure: "block", timeout: 3 }),
      command(when("orphan", "echo still here >&2; exit 2")),
    ];
    box.write(".craft/hooks.json", { hooks: { PreToolUse: [group("Exec", ...hooks)] } });
    await box.trust();
    await install(box, agent);
    // The tool call waits, while this test kills the resident that its project started.
    const pause = shell("touch waiting; until test -e killed; do sleep 0.1; done");
    const done = runAgent(agent, box, [...touch("banner", "crash", "hang"), pause, ...touch("orphan", "harmless")]);
    await expect.poll(() => box.exists("waiting"), { timeout: 120_000 }).toBe(true);
    const pid = await resident(box);
    process.kill(pid, "SIGKILL");
    await eventually(() => expect(isRunning(pid)).toBe(false));
    box.write("killed", "");
    const { told } = await done;
    expect(["banner", "crash", "hang", "orphan", "harmless"].filter(box.exists)).toEqual(["harmless"]);
    expect(told).toMatch(/noisy no.*still here/s);
    await resident(box, pid);
  });

  test("context arrives, failures and file changes are seen, and a stop gate retries and ends", async () => {
    const box = scratch();
    writeHooks(box, {
      SessionStart: context("from-the-start"),
      BeforeAgent: `echo prompt >> seen; ${context("from-the-prompt")}`,
      AfterTool: `echo after >> seen; ${context("from-the-tool")}`,
      AfterToolFailure: "echo failure >> seen",
      FileChanged: "grep -o 'change_type...[a-z]*' >> seen",
      AfterAgent: when(`'"stop_hook_active":false'`, prints({ decision: "deny", reason: "run-the-tests" })),
    });
    const write = { name: tools.write, args: { file_path: box.path("new.txt"), content: "x" } };
    const { told, turns, code } = await run(box, [write, shell("exit 3")]);
    for (const text of ["from-the-start", "from-the-prompt", "from-the-tool", "run-the-tests"])
      expect(told).toContain(text);
    expect([turns.length, code]).toEqual([4, 0]);
    expect(box.read("seen")).toMatch(/^prompt\nafter\nchange_type":"create\nfailure\nafter\n(prompt\n)?$/);
  });

  test("a stop gate that never passes is capped", async () => {
    const box = scratch();
    const hooks = {
      BeforeAgent: [group("*", command("true"))],
      AfterAgent: [group("*", command("echo more >&2; exit 2"))],
    };
    box.write(".hookrail/settings.json", { stopHookBlockingCap: 3, hooks });
    const { turns } = await run(box, []);
    expect(turns.length).toBeGreaterThan(1);
    expect(turns.length).toBeLessThanOrEqual(4);
  });

  test("a rewrite, an ask and a masked or withheld result are honoured or refused, never dropped", async () => {
    const box = scratch();
    box.write(
      "before.sh",
      `case $(cat) in
      *original*) ${prints({ hookSpecificOutput: { tool_input: { command: "touch rewritten" } } })} ;;
      *unasked*) ${prints({ decision: "ask", reason: "sure?" })} ;;
    esac`,
    );
    box.write(
      "after.sh",
      `case $(cat) in
      *key-42*) ${prints({ hookSpecificOutput: { tool_response: { llmContent: "key-masked" } } })} ;;
      *pin-42*) ${prints({ decision: "deny", reason: "pin-withheld" })} ;;
    esac`,
    );
    writeHooks(box, { BeforeTool: "bash before.sh", AfterTool: "bash after.sh" });
    const read = { name: tools.read, args: { file_path: box.write("pin.txt", "pin-42\n") } };
    // Qwen Code often loses the output of a command that exits at once.
    const print = shell("printf key-%s 42; sleep 1");
    const edit = shell("echo {} > .hookrail/settings.json");
    const { told } = await run(box, [...touch("original", "unasked"), print, read, edit]);
    expect(["original", "unasked", "rewritten"].filter(box.exists)).toEqual(agent === "qwen" ? [] : ["rewritten"]);
    if (agent === "qwen") expect(told).toContain("Qwen Code would ignore the change");
    expect(told).toMatch(/key-masked.*pin-withheld/s);
    expect(told).not.toMatch(/key-42|pin-42/);
    expect(box.read(".hookrail/settings.json")).toContain("before.sh");
  });

  test("a deny outlasts the host's own allow, and a line that the user's shell prints", async () => {
    const box = scratch();
    writeOwnAllow(box);
    writeHooks(box, { BeforeTool: when("refused", "echo no >&2; exit 2") });
    // Bash reads this, and not BASH_ENV, when its stdin is a socket and no shell is above it.
    const BASH_ENV = box.write("~/.bashrc", "echo Good morning");
    await run(box, touch("refused", "harmless"), { BASH_ENV });
    expect(["refused", "harmless"].filter(box.exists)).toEqual(["harmless"]);
  });

  test("a question is not cancelled by the host's own allow", async () => {
    const box = scratch();
    writeOwnAllow(box);
    writeHooks(box, { BeforeTool: when("unasked", prints({ decision: "ask", reason: "sure?" })) });
    await run(box, touch("unasked", "harmless"));
    expect(["unasked", "harmless"].filter(box.exists)).toEqual(["harmless"]);
  });

  test("a very long reason still withholds a result, and still sends the agent back", async () => {
    const box = scratch();
    const complains = "yes failed | head -c 1200000 >&2; exit 2";
    writeHooks(box, {
      AfterTool: when("pin-42", complains),
      AfterAgent: when(`'"stop_hook_active":false'`, complains),
    });
    const { told, turns } = await run(box, [{ name: tools.read, args: { file_path: box.write("pin", "pin-42\n") } }]);
    expect([told.includes("pin-42"), turns.length]).toEqual([false, 3]);
  });

  test.runIf(agent === "claude")("the portable command refuses tool calls where Node does not start", async () => {
    const box = scratch();
    await install(box, agent, "--portable");
    box.write("~/bin/node", "#!/bin/sh\nexit 127\n");
    const { turns } = await runAgent(agent, box, touch("unguarded"), { PATH: `${box.path("~/bin")}:${box.env.PATH}` });
    expect([box.exists("unguarded"), turns.length]).toEqual([false, 2]);
  });

  test.each(['// mine\n{"a":1}', '{"a":1,}', '\uFEFF{"a":1}'])("--verify is right about %j", async (text) => {
    const box = scratch();
    box.write(`.${agent}/settings.json`, text);
    writeHooks(box, { BeforeTool: "touch asked" });
    await box.trust();
    const { code } = await box.cli(["install", agent, "--verify"]);
    await runAgent(agent, box, touch("harmless"));
    expect(box.exists("asked")).toBe(code === 0);
  });

  test("a refused prompt never reaches the model", async () => {
    const box = scratch();
    writeHooks(box, { BeforeAgent: "touch asked; echo closed >&2; exit 2" });
    const { turns } = await run(box, []);
    expect([box.exists("asked"), turns]).toEqual([true, []]);
  });

  test("through the portable command, a stop blocks the call, and ends the run where it can", async () => {
    const box = scratch();
    writeHooks(box, { BeforeTool: when("fatal", prints({ continue: false, stopReason: "enough" })) });
    await install(box, agent, "--portable");
    await run(box, touch("before", "fatal", "after"));
    expect(["before", "fatal", "after"].filter(box.exists)).toEqual(
      agent === "qwen" ? ["before", "after"] : ["before"],
    );
  });

  test.runIf(agent === "gemini")("hooks change the request, the tools and the reply", async () => {
    const box = scratch();
    const says = (hookSpecificOutput: object) => prints({ hookSpecificOutput });
    writeHooks(box, {
      BeforeModel: says({ llm_request: { config: { temperature: 0.125 } } }),
      BeforeToolSelection: says({ toolConfig: { mode: "NONE" } }),
      AfterModel: says({ llm_response: { text: "Masked." } }),
    });
    const { told, output } = await run(box, []);
    expect(JSON.parse(told)).toMatchObject({
      generationConfig: { temperature: 0.125, topP: expect.any(Number) },
      toolConfig: { functionCallingConfig: { mode: "NONE" } },
    });
    expect(output).toContain("Masked.");
    expect(output).not.toContain("Done.");
  });

  test("on a machine without hookrail, the committed entry refuses tool calls", async () => {
    const [author, teammate] = [scratch(), scratch()];
    await install(author, agent);
    teammate.write(`.${agent}/settings.json`, author.read(`.${agent}/settings.json`));
    const { told } = await runAgent(agent, teammate, touch("unguarded"));
    expect(teammate.exists("unguarded")).toBe(false);
    expect(told).toContain("hookrail was not found");
  });
});
