import { closeSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { RunOptions, RunResult } from "../../agent/run.ts";
import { codeOf, UsageError } from "../../core/errors.ts";
import { MAX_TIMEOUT_MS } from "../../core/limits.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printJson, printLine } from "../shared.ts";

type Flags = CommonFlags & Omit<RunOptions, "signal">;

function positive(max: number): (value: string) => number {
  return (value) => {
    if (Number(value) > 0 && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a number above 0, up to ${Math.floor(max)}.`);
  };
}

function report({ sessionId, response, block }: RunResult, json: boolean | undefined): void {
  if (block) process.exitCode = 2;
  const blocked = block && { event: block.event, decision: block.decision, reason: block.reason };
  if (json) printJson({ session_id: sessionId, text: response?.text ?? "", blocked });
  // A command's text is inert already, and may be styled.
  else if (response?.from === "command") process.stdout.write(`${response.text}\n`);
  else if (response) printLine(response.text);
}

async function pipedPrompt(): Promise<string> {
  const { readStdin } = await import("../stdio.ts");
  return new TextDecoder().decode(await readStdin());
}

/** A reader that has gone, as after `| head`, must not cut the run short before its last hooks, nor change its exit code. */
function outliveReaders(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: Error) => {
    if (codeOf(error) === "EPIPE") return;
    printLine(`hookrail: ${error.message}`, process.stderr);
    process.exitCode ||= 1;
  });
}

/** For when its terminal is closed. */
function outliveHangUp(): void {
  // The shell and the system may both send it, and the second must not end the run at once.
  process.on("SIGHUP", () => {});
  const terminals = [0, 1, 2].filter(isatty);
  // At exit, Node aborts if it cannot restore a terminal's mode. It skips a descriptor that is closed.
  process.once("exit", () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}

async function run(flags: Flags, { args }: Command): Promise<void> {
  if (args.length > 0) throw new UsageError('Give the prompt with -p, in quotes: hookrail run -p "Fix the test".');
  const piped = flags.prompt === undefined && flags.task === undefined && !process.stdin.isTTY;
  const prompt = piped ? await pipedPrompt() : flags.prompt;
  if (prompt?.trim() === "")
    throw new UsageError("The prompt is empty. Give one with -p or on stdin, or run in a terminal.");
  const [{ loadHooks }, { runAgent }] = await Promise.all([import("../../load.ts"), import("../../agent/run.ts")]);
  const hooks = await loadHooks({ ...loadOptionsOf(flags), standbys: true });
  outliveReaders();
  outliveHangUp();
  const leaving = new AbortController();
  // In an interactive run, Ctrl-C ends only the turn.
  const isInteractive = prompt === undefined && flags.task === undefined;
  for (const name of isInteractive ? (["SIGTERM", "SIGHUP"] as const) : (["SIGINT", "SIGTERM", "SIGHUP"] as const)) {
    process.once(name, () => {
      process.exitCode = 128 + constants.signals[name];
      leaving.abort();
    });
  }
  try {
    report(await runAgent(hooks, { ...flags, prompt, signal: leaving.signal }), flags.json);
  } catch (error) {
    if (!leaving.signal.aborted) throw error;
  } finally {
    await hooks.close(leaving.signal.aborted ? { drainMs: 0 } : {});
  }
}

export function register(program: Command): void {
  addCommand(program, "run", "run a small agent with your hooks, on the model that OPENAI_* name")
    .option("-p, --prompt <text>", "answer this prompt or slash command, and exit")
    .addOption(
      new Option("--task <file>", "run the automation task in this Markdown file, and exit").conflicts("prompt"),
    )
    .option("--yolo", "approve every tool call (a hook's ask is still for a person to answer)")
    .option("--model <name>", "the model (default: OPENAI_MODEL)")
    .option("--resume [id]", "carry on a session (default: the latest)")
    .option("--compact-at <tokens>", "compact a longer conversation before its next turn", positive(1e9), 100_000)
    .option(
      "--idle-after <seconds>",
      "fire the idle_prompt notification after this wait",
      positive(MAX_TIMEOUT_MS / 1000),
      60,
    )
    .allowExcessArguments()
    .action(run);
}
