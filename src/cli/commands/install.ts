import type { Command } from "commander";
import type { Choices } from "../../bridge/install/run.ts";
import { parseDialects } from "../../config/dialect-names.ts";
import { resolveProject } from "../../config/project-root.ts";
import { BRIDGE_MARK } from "../../core/hook.ts";
import { addCommand, type CommonFlags, printJson, printLine } from "../shared.ts";

interface InstallFlags extends CommonFlags {
  user?: boolean;
  dryRun?: boolean;
  verify?: boolean;
  portable?: boolean;
}

async function report(work: "runInstall" | "runUninstall", agents: string[], flags: InstallFlags): Promise<void> {
  const commands = await import("../../bridge/install/run.ts");
  const { dialect, user, dryRun, verify, portable } = flags;
  // Here `--dialect` chooses what is bridged, not what is loaded.
  const dialects = dialect === undefined || dialect === "all" ? dialect : parseDialects(dialect);
  const choices: Choices = { scope: user ? "user" : "project", dialects, dryRun, verify, portable };
  const site = { projectDir: resolveProject(flags.project), env: process.env };
  const { data, lines, failed } = await commands[work](site, agents, choices);
  if (flags.json) printJson(data);
  else printLine(lines.join("\n"));
  if (failed) process.exitCode = 1;
}

export function register(program: Command): void {
  const withScope = (usage: string, description: string): Command =>
    addCommand(program, usage, description)
      .option("--user", "use your own settings, not the project's")
      .option("--dry-run", "show the changes and make none");

  withScope("install [agent...]", "run your hooks inside claude, gemini, qwen, codely or dotcraft")
    .option("--verify", "send a call that must be denied through the installed command")
    .option("--portable", "write a command that also runs on Windows, and starts Node on every call")
    .option("--no-portable", "write the fast command, which needs a POSIX shell")
    .action((agents: string[], flags: InstallFlags) => report("runInstall", agents, flags));

  withScope("uninstall <agent...>", "take hookrail out of an agent's settings").action(
    (agents: string[], flags: InstallFlags) => report("runUninstall", agents, flags),
  );

  // An installed command comes here on a machine that has no launcher yet.
  program.command(`${BRIDGE_MARK} <args...>`, { hidden: true }).action(async (args: string[]) => {
    const { answerFirstCall } = await import("../../bridge/call/cold.ts");
    await answerFirstCall(args);
  });
}
