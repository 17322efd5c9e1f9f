// Offers one of the `/hooks` commands on the command line.
import type { Command } from "commander";
import { codeOf, UsageError } from "../core/errors.ts";
import { describe, type Flags, type ManageCommand, type Report } from "../manage/commands/command.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printJson } from "./shared.ts";

async function run(command: ManageCommand, args: string[], flags: Flags & CommonFlags): Promise<void> {
  const [{ loadHooks }, { render }] = await Promise.all([import("../load.ts"), import("../manage/terminal.ts")]);
  const hooks = await loadHooks(loadOptionsOf(flags));
  const { stdout: output } = process;
  const print = (report: Report): void => {
    if (flags.json) printJson(report.data);
    else output.write(`${render(report.show, { output }, hooks.env)}\n`);
  };
  // Commands end by themselves on these, so that hooks are stopped and the terminal is put back.
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort(new Error("Interrupted.")));
  output.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
    stop.abort(error);
  });
  try {
    const input = output.isTTY ? process.stdin : undefined;
    const report = await command.run({ args, flags, hooks, input, output, print, cwd: ".", signal: stop.signal });
    if (report) print(report);
    if (report?.failed) process.exitCode = 1;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // It may quote a hook's name, which must not start a line of its own.
    const text = render((page) => page.line(["hookrail: ", error.message]), { output: process.stderr }, hooks.env);
    process.stderr.write(`${text}\n`);
    process.exitCode = 1;
  } finally {
    await hooks.close(stop.signal.aborted ? { drainMs: 0 } : {});
  }
}

export function offer(program: Command, command: ManageCommand): void {
  describe(addCommand(program, command.usage, command.description), command, (args, flags) =>
    run(command, args, flags),
  );
}
