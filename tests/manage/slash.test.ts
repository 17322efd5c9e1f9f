import { PassThrough } from "node:stream";
import { expect, test, vi } from "vitest";
import { checkHooks, runHooksCommand } from "../../src/manage/index.ts";
import { group, type Scratch, scratch, shellCall } from "../support/scratch.ts";
import { PROJECT, ran, spy, USER } from "./support.ts";

async function host(t: Scratch) {
  const hooks = await t.load({ standbys: false });
  const session = hooks.openSession();
  const slash = (line: string, options = {}) => runHooksCommand(line, { hooks, session, ...options });
  const fire = async () => (await session.fire("BeforeTool", shellCall("ls"))).runs.map(({ name }) => name);
  return { hooks, slash, fire };
}

const settings = (...hooks: unknown[]) => ({ hooks: { BeforeTool: [group("shell", ...hooks)] } });

test("JSON needs no quotes, and a name with spaces takes them", async () => {
  const t = scratch();
  t.write(USER, settings(spy("my guard")));
  const { slash } = await host(t);
  const fields = `{ "tool_input": { "command": "echo 'a  b' }" } }`;
  for (const line of [
    `/hooks test "my guard" BeforeTool ${fields}`,
    `test 'my guard' '${fields}'`,
    `/hooks dry-run PreToolUse ${fields} --execute`,
  ]) {
    expect(await slash(line)).toContain(`"command":"echo 'a  b' }"`);
  }
  expect(ran(t)).toHaveLength(3);
});

test.each([
  ["/hooks pnel", /Did you mean panel/],
  ["/hooks dry-run", /missing required argument/],
  ["/hooks dry-run BeforeTool {oops there", /not JSON/],
  ["/hooks test \x1b[2J", /No hook .*\\x1b/],
  ["/hooks \x1b[2J", /unknown command '\\x1b/],
  ["/hooks logs -f", /needs a terminal/],
  ["/hooks help", /dry-run[\s\S]*trust-folder[\s\S]*reload/],
  ["/hooks show", /No hooks are configured/],
])("%j answers in text", async (line, answer) => {
  expect(await (await host(scratch())).slash(line)).toMatch(answer);
});

test("enableUI governs it, and not the command line", async () => {
  const t = scratch();
  t.write(USER, { hooks: { enableUI: false, ...settings(spy("guard")).hooks } });
  const { slash, fire } = await host(t);
  expect(await slash("/hooks disable guard")).toContain("enableUI");
  expect(await fire()).toEqual(["guard"]);
  expect((await t.cli(["panel"])).stdout).toContain("guard");
});

test("trust, disable, enable and untrust act on the running session", async () => {
  const t = scratch();
  const { slash, fire } = await host(t);
  t.write(PROJECT, settings(spy("guard")));
  for (const [line, running] of [
    ["trust-project", ["guard"]],
    ["disable-all", []],
    ["enable guard", ["guard"]],
    ["untrust", []],
    ["trust-folder", []],
    ["trust 1", ["guard"]],
  ] as const) {
    await slash(`/hooks ${line}`);
    expect([line, await fire()]).toEqual([line, running]);
  }
});

test("a listing does not reload, a number means what the panel showed, and reload reloads", async () => {
  const t = scratch();
  t.write(USER, settings(spy("first")));
  const { slash, fire } = await host(t);
  t.write(USER, settings(spy("inserted"), spy("first")));
  expect(await slash("/hooks")).not.toContain("inserted");
  expect(await slash("/hooks disable 1")).toContain("first");
  expect(await slash("/hooks reload")).toContain("Reloaded 2 hooks, 1 active");
  expect(await fire()).toEqual(["inserted"]);
});

test("check reads the files as they are now, and arms nothing", async () => {
  const t = scratch();
  const { slash, fire } = await host(t);
  t.write(USER, { hooks: { ...settings(spy("late")).hooks, BeforTool: [group(undefined, spy("lost"))] } });
  expect(await slash("/hooks check")).toMatch(/Did you mean "BeforeTool"[\s\S]*\^/);
  expect(await fire()).toEqual([]);
});

test("mock runs leave the session's once-flags alone, and dry-run sees them", async () => {
  const t = scratch();
  t.write(USER, settings(spy("greet", "true", { once: true })));
  const { slash, fire } = await host(t);
  await slash("/hooks test greet");
  await slash("/hooks dry-run BeforeTool --execute");
  expect(await fire()).toEqual(["greet"]);
  expect(await slash("/hooks dry-run BeforeTool")).toContain("0 of 1 hook would run");
});

test("logs shows a run of this very moment, and follows until the signal aborts", async () => {
  const t = scratch();
  t.write(USER, settings(spy("guard")));
  const { slash, fire } = await host(t);
  await fire();
  expect(JSON.parse(await slash("/hooks logs --json")).runs).toHaveLength(1);
  const [output, stop] = [new PassThrough({ encoding: "utf8" }), new AbortController()];
  let text = "";
  output.on("data", (chunk) => (text += chunk));
  const following = slash("/hooks logs --follow", { output, signal: stop.signal });
  await fire();
  await vi.waitFor(() => expect(text.match(/guard/g)).toHaveLength(2), 30_000);
  stop.abort();
  expect(await following).toBe("");
});

test("check knows the host's names for tools", async () => {
  const t = scratch();
  t.write(USER, { hooks: { BeforeTool: [group("save", spy("guard"))] } });
  const hooks = await t.load({ standbys: false, tools: { save: "write_file" } });
  const { diagnostics } = JSON.parse(await runHooksCommand("/hooks check --json", { hooks }));
  expect(diagnostics).toEqual(checkHooks(hooks).diagnostics);
  expect(diagnostics).toMatchObject([{ code: "unknown-tool", message: expect.stringMatching(/write_file/) }]);
});

test("mock input refuses a key that would leave the mock's own value to be judged", async () => {
  const t = scratch();
  t.write(USER, settings(spy("guard")));
  t.write("cases.json", [{ event: "BeforeTool", input: { command: "npm publish" }, expect: "continue" }]);
  const { slash } = await host(t);
  expect(await slash("test --cases cases.json")).toMatch(/no field "command".*"tool_input".*1 failed/s);
  expect(await slash('test guard {"command":"npm publish"}')).toMatch(/no field "command"/);
  expect(await slash('dry-run BeforeAgent {"promt":"Hi"}')).toMatch(/Did you mean "prompt"/);
  expect(ran(t)).toEqual([]);
  expect(await slash('test guard {"tool_name":"shell","tool_input":{},"team":"a"}')).toContain('"team":"a"');
});
