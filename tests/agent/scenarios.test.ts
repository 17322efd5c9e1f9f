// What Codely's and DotCraft's manuals say that hooks are for.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call } from "../support/model.ts";
import { command, group, prints } from "../support/scratch.ts";
import { adds, only, project, sh, spies } from "./support.ts";

const write = (file_path: string, content = "x") => call("write_file", { file_path, content });

describe("Codely", () => {
  test("forbid a dangerous shell command", async () => {
    const t = await project(sh("rm -rf data"));
    t.write("data/keep", "");
    const guard = t.hook(({ tool_input }) =>
      tool_input.command.startsWith("rm ") ? { decision: "deny", reason: "Nothing is removed here" } : {},
    );
    await t.codely({ BeforeTool: [group("shell", guard)] });
    await t.run();
    expect([t.exists("data/keep"), t.model.results()]).toEqual([
      true,
      [expect.stringMatching(/Nothing is removed here/)],
    ]);
  });

  test.each(["SessionStart", "BeforeAgent"])("bring in the project's rules on %s", async (event) => {
    const t = await project();
    await t.codely({ [event]: only(adds("提交前先运行测试")) });
    await t.run();
    expect(t.model.told()).toContain("<hook_context>提交前先运行测试</hook_context>");
  });

  test("add a note to a tool's result", async () => {
    const t = await project(call("read_file", { file_path: "api.ts" }));
    t.write("api.ts", "export {}");
    await t.codely({ AfterTool: [group("read_.*", adds("This file is generated"))] });
    await t.run();
    expect(t.model.results()).toEqual([expect.stringMatching(/export \{\}.*This file is generated/s)]);
  });

  test("allow only reads in CI", async () => {
    const t = await project(write("made"));
    const toolConfig = { mode: "ANY", allowedFunctionNames: ["read_file", "grep"] };
    await t.codely({
      mode: "strict",
      BeforeToolSelection: only(command(prints({ hookSpecificOutput: { toolConfig } }))),
    });
    expect((await t.run()).code).toBe(0);
    expect(t.model.requests[0].tools.map((tool: any) => tool.function.name)).toEqual(["read_file", "grep_search"]);
    expect(t.exists("made")).toBe(false);
  });

  test("mask the model's output, in the transcript too", async () => {
    const t = await project({ chunks: ["Call 555-", "01", "99."] });
    const mask = t.hook(({ llm_response }) => {
      for (const { content } of llm_response.candidates)
        content.parts = content.parts.map((part: string) => part.replace(/555-\d+/g, "[phone]"));
      return { hookSpecificOutput: { llm_response } };
    });
    await t.codely({ AfterModel: only(mask), ...spies(["AfterAgent"]) });
    expect((await t.run()).stdout).toBe("Call [phone].\n");
    expect(readFileSync(t.events()[0].transcript_path, "utf8")).toMatch(/"Call \[phone\]\."[^\n]*\n$/);
  });

  test("hold each turn to a quality gate: retry with a fresh context, then halt", async () => {
    const t = await project("Draft.", "Worse.");
    const gate = t.hook(({ stop_hook_active }) => ({
      hookSpecificOutput: stop_hook_active
        ? { impact: "halt", haltReason: "Giving up" }
        : { impact: "retry", retryPrompt: "Start over", clearContext: true },
    }));
    await t.codely({ AfterAgent: only(gate) });
    expect(await t.run()).toMatchObject({ code: 2, stderr: expect.stringMatching(/Giving up/) });
    expect(t.model.requests[1].messages.slice(1)).toEqual([{ role: "user", content: "Start over" }]);
    await t.run("Next", "--resume");
    expect(t.model.requests[2].messages.slice(1).map(({ content }: any) => content)).toEqual([
      "Start over",
      "Worse.",
      "Next",
    ]);
  });

  test("back up the conversation before compaction", async () => {
    const t = await project("Worth keeping.");
    await t.codely({ PreCompress: only(command('cp "$CODELY_TRANSCRIPT_PATH" backup.jsonl')) });
    await t.run();
    await t.run("/compact", "--resume");
    expect(t.read("backup.jsonl")).toMatch(/Worth keeping/);
  });

  test("audit file changes", async () => {
    const t = await project(
      write("a.ts"),
      write("b.md"),
      call("replace", { file_path: "a.ts", old_string: "x", new_string: "y" }),
    );
    await t.codely({ FileChanged: [group("\\.ts$", command("grep -oE 'create|modify' >> audit.log"))] });
    await t.run();
    expect(t.read("audit.log")).toBe("create\nmodify\n");
  });
});

describe("DotCraft", () => {
  const events = (Events: object) => ({ Hooks: { Enabled: true, Events } });

  test("format after a write", async () => {
    const t = await project(write("name.txt", "quiet"));
    t.write("format.sh", "tr a-z A-Z < name.txt > upper && mv upper name.txt");
    await t.configure(
      ".craft/config.json",
      events({ AfterToolCall: [command("sh format.sh", { matcher: "WriteFile|EditFile" })] }),
    );
    await t.run();
    expect(t.read("name.txt")).toBe("QUIET");
  });

  test("guard the shell with an exit code", async () => {
    const t = await project(sh("touch forbidden"), sh("touch fine"));
    t.write(
      "guard.js",
      'if (JSON.parse(require("fs").readFileSync(0)).arguments.command.includes("forbidden")) { console.error("Not that one"); process.exitCode = 1; }',
    );
    await t.configure(
      ".craft/config.json",
      events({ BeforeToolCall: [command("node guard.js", { matcher: "Exec", timeoutSeconds: 30 })] }),
    );
    await t.run();
    expect([t.exists("forbidden"), t.exists("fine"), t.model.results()[0]]).toEqual([
      false,
      true,
      expect.stringMatching(/Not that one/),
    ]);
  });

  test("log tool calls", async () => {
    const t = await project(sh("true"), write("a"));
    t.write(
      "log.js",
      'const fs = require("fs"); const { event, toolName } = JSON.parse(fs.readFileSync(0)); fs.appendFileSync("calls.log", `${event} ${toolName}\\n`);',
    );
    await t.configure(".craft/config.json", events({ AfterToolCall: [command("node log.js", { matcher: "" })] }));
    await t.run();
    expect(t.read("calls.log")).toBe("AfterToolCall Exec\nAfterToolCall WriteFile\n");
  });
});
