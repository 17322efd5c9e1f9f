import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { inMib, MAX_OUTPUT_BYTES } from "../core/limits.ts";
import type { Ending } from "../process/child.ts";
import { IS_WINDOWS } from "../process/groups.ts";
import { runProcess } from "../process/run.ts";
import { locateFolder } from "./files.ts";
import { bounded, defineTool, ToolError, type ToolFactory } from "./tool.ts";

const TIMEOUT_MINUTES: number = 10;

const SHELL: { program: string; flags: string[] } = IS_WINDOWS
  ? { program: "powershell.exe", flags: ["-NoProfile", "-NonInteractive", "-Command"] }
  : { program: "bash", flags: ["--norc", "-c"] };

function problemOf(ending: Ending): string | undefined {
  switch (ending.kind) {
    case "exited":
      return ending.code === 0 ? undefined : `Exit code: ${ending.code}`;
    case "signalled":
      return `The command was killed by ${ending.signal}.`;
    case "timed-out":
      return `The command was ended after ${TIMEOUT_MINUTES} minutes.`;
    case "aborted":
      return "The command was cancelled.";
    case "too-much-output":
      return `The command printed more than ${inMib(MAX_OUTPUT_BYTES)}.`;
    case "not-started":
      return `The command could not start: ${messageOf(ending.error)}`;
  }
}

export const shellTool: ToolFactory = defineTool({
  name: "run_shell_command",
  description: `Runs a command in ${SHELL.program}, with no input, for ${TIMEOUT_MINUTES} minutes at most.`,
  readOnly: false,
  schema: z.object({
    command: z.string().min(1),
    description: z.string().optional().describe("What it is for, in a few words."),
    dir_path: z.string().optional().describe("Where to run it. Default: the project."),
  }),
  async run({ command, dir_path }, workspace, signal) {
    const result = await runProcess({
      program: SHELL.program,
      args: [...SHELL.flags, command],
      cwd: await locateFolder(workspace, dir_path),
      env: workspace.env,
      timeoutMs: TIMEOUT_MINUTES * 60_000,
      signal,
    });
    const problem = problemOf(result);
    const output = [result.stdout.trimEnd(), result.stderr.trimEnd(), problem].filter(Boolean).join("\n");
    if (problem) throw new ToolError("shell_execute_error", output);
    return { llmContent: output || "(no output)", returnDisplay: bounded(output) };
  },
});
