import { type Command, Option } from "commander";
import { HOST_NAMES, type HostName } from "../../dialects/hosts/host.ts";
import { MAX_SECONDS, wholeNumber } from "../whole-number.ts";

export function register(program: Command): void {
  program
    .command("exec <file>")
    .description("run a module hook as a command hook of another agent, with that agent's event on stdin")
    .addOption(
      new Option("--agent <name>", "whose payload to expect (default: told from the payload)").choices(HOST_NAMES),
    )
    .option(
      "--timeout <seconds>",
      "give up after this long (default: 25 before a tool, else never)",
      wholeNumber(1, MAX_SECONDS),
    )
    // To an agent, exit 1 means that the tool may run.
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .action(async (file: string, { agent, timeout }: { agent?: HostName; timeout?: number }) => {
      const { execModule } = await import("../../exec/exec.ts");
      await execModule(file, { agent, timeoutMs: timeout === undefined ? undefined : timeout * 1000 });
    });
}
