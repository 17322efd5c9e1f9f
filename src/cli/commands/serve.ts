import { type Command, Option } from "commander";
import { UsageError } from "../../core/errors.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printLine } from "../shared.ts";
import { MAX_SECONDS, wholeNumber } from "../whole-number.ts";

interface ServeFlags extends CommonFlags {
  tools?: string;
  http?: boolean;
  host: string;
  port: number;
  tokenFile?: string;
  sessionIdle: number;
}

export function register(program: Command): void {
  const httpOptions = [
    new Option("--host <address>", "with --http: where to listen").default("127.0.0.1"),
    new Option("--port <number>", "with --http: the port, or 0 for a free one")
      .argParser(wholeNumber(0, 65535))
      .default(7878),
    new Option("--token-file <file>", "with --http: holds the bearer token (default: $HOOKRAIL_SERVE_TOKEN)"),
    new Option("--session-idle <seconds>", "with --http: forget a session after this long without an event")
      .argParser(wholeNumber(1, MAX_SECONDS))
      .default(3600),
  ];
  const command = addCommand(program, "serve", "serve the engine as JSON-RPC on stdio, or to http hooks")
    .option("--tools <json>", "the host's own names for built-in tools")
    .option("--http", "be a policy service for Claude Code's and Qwen Code's http hooks");
  for (const option of httpOptions) command.addOption(option);

  command.action(async (flags: ServeFlags) => {
    const stray = httpOptions.find((option) => command.getOptionValueSource(option.attributeName()) === "cli");
    if (stray && !flags.http) throw new UsageError(`${stray.long} needs --http.`);
    // Node would take that to mean every interface.
    if (flags.host.trim() === "") throw new UsageError("--host is empty. Give an address, such as 127.0.0.1.");
    const { parseHostTools, runHttpServer, runStdioServer } = await import("../../server/serve.ts");
    const options = {
      ...loadOptionsOf(flags),
      tools: flags.tools === undefined ? undefined : parseHostTools(flags.tools),
    };
    if (!flags.http) return runStdioServer(options);
    const settings = { ...flags, sessionIdleMs: flags.sessionIdle * 1000 };
    // Agents go on without a service that is down, so it must outlive whatever reads its log.
    process.stderr.on("error", () => {});
    return runHttpServer(options, settings, (line) => printLine(line, process.stderr));
  });
}
