// A command is described once, as data. The CLI and `/hooks` each offer it in their own way.
import type { Command } from "commander";
import type { Hooks, Session } from "../../engine/api.ts";
import type { Streams } from "../terminal.ts";
import type { Page } from "../view/page.ts";

export interface Report {
  /** What `--json` prints. */
  data: unknown;
  show(page: Page): void;
  /** The CLI exits with 1. */
  failed?: boolean;
}

export interface Flags {
  json?: boolean;
  follow?: boolean;
  execute?: boolean;
  all?: boolean;
  yes?: boolean;
  cases?: string;
}

export interface Invocation extends Streams {
  args: readonly string[];
  flags: Flags;
  hooks: Hooks;
  session?: Session;
  /** What relative paths start from. */
  cwd: string;
  signal?: AbortSignal;
  /** Prints now, for what must be seen before the command ends. */
  print(report: Report): void;
}

export interface ManageCommand {
  usage: string;
  description: string;
  aliases?: string[];
  /** From a flag's usage to its description. */
  options?: Record<string, string>;
  /** Loads its code only when it is called, as every start of the CLI reads the table. */
  run(invocation: Invocation): Promise<Report | undefined>;
}

/** Gives a commander command the rest of its description, and its action. */
export function describe(
  command: Command,
  { aliases = [], options = {} }: ManageCommand,
  action: (args: string[], flags: Flags) => Promise<void>,
): void {
  for (const [usage, description] of Object.entries(options)) command.option(usage, description);
  command.aliases(aliases).action(() => action(command.args, command.opts()));
}
