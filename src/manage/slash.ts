import { Command, CommanderError } from "commander";
import { messageOf, UsageError } from "../core/errors.ts";
import { inert, inertJson } from "../core/text.ts";
import type { Hooks, Session } from "../engine/api.ts";
import { describe, type Flags, type ManageCommand, type Report } from "./commands/command.ts";
import { SESSION_COMMANDS, TRUST_COMMANDS, WORKBENCH_COMMANDS } from "./commands/table.ts";
import { render, type Streams } from "./terminal.ts";

export interface HooksCommandOptions extends Streams {
  hooks: Hooks;
  /** Lets `dry-run` see the session's armed skills and spent `once` hooks. It is never fired on. */
  session?: Session;
  /** Ends a running hook, the browser, a question or `logs --follow`. */
  signal?: AbortSignal;
}

const UI_IS_OFF: string = '/hooks is switched off here. Set "hooks.enableUI" to true, or use the hookrail command.';
// Gemini CLI's spellings.
const SYNONYMS: ReadonlyMap<string, string[]> = new Map([
  ["show", ["panel"]],
  ["enable-all", ["enable", "--all"]],
  ["disable-all", ["disable", "--all"]],
]);
// No shell has read the line, so JSON needs no quotes: it runs from its first brace to its last, or to the end.
const WORD: RegExp = /'(\{.*\})'|(\{.*\}|\{.*)|"([^"]*)"|'([^']*)'|(\S+)/gs;

function wordsOf(line: string): string[] {
  const rest = line.trim().replace(/^\/hooks(?=\s|$)/, "");
  const [first, ...others] = Array.from(
    rest.matchAll(WORD),
    ([, ...forms]) => forms.find((form) => form !== undefined) ?? "",
  );
  return first === undefined || first === "--json"
    ? ["browse", ...(first ? [first] : [])]
    : [...(SYNONYMS.get(first) ?? [first]), ...others];
}

/**
 * Runs a line such as `/hooks logs guard`, and resolves to the text to show, which is safe to print as it is.
 * A mistake in the line is text too. With a terminal's `input` and `output` it can ask, browse and follow, and reads
 * keys itself meanwhile.
 */
export async function runHooksCommand(line: string, options: HooksCommandOptions): Promise<string> {
  const { hooks, session, output } = options;
  if (!hooks.inspect().enableUI) return UI_IS_OFF;
  let text = "";
  const run = async (command: ManageCommand, args: string[], flags: Flags): Promise<void> => {
    const textOf = ({ data, show }: Report): string =>
      flags.json ? inertJson(data, 2) : render(show, options, hooks.env);
    const print = (report: Report): void => void output?.write(`${textOf(report)}\n`);
    const report = await command.run({ ...options, args, flags, print, cwd: session?.fields.cwd ?? hooks.projectDir });
    if (report) text = textOf(report);
  };
  const write = (part: string): void => {
    text += inert(part);
  };
  const program = new Command("/hooks")
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, getOutHelpWidth: () => output?.columns ?? 80 });
  for (const command of [...WORKBENCH_COMMANDS, ...TRUST_COMMANDS, ...SESSION_COMMANDS]) {
    const offered = program.command(command.usage).description(command.description).option("--json", "print JSON");
    describe(offered, command, (args, flags) => run(command, args, flags));
  }
  try {
    await program.parseAsync(wordsOf(line), { from: "user" });
  } catch (error) {
    if (error instanceof UsageError) return render((page) => page.line(messageOf(error)), options, hooks.env);
    if (!(error instanceof CommanderError)) throw error;
  }
  return text.trimEnd();
}
