import { Command } from "commander";
import { messageOf } from "../core/errors.ts";
import * as check from "./commands/check.ts";
import * as exec from "./commands/exec.ts";
import * as fire from "./commands/fire.ts";
import * as install from "./commands/install.ts";
import * as manage from "./commands/manage.ts";
import * as recipes from "./commands/recipes.ts";
import * as run from "./commands/run.ts";
import * as serve from "./commands/serve.ts";
import * as trust from "./commands/trust.ts";
import { printLine } from "./shared.ts";

export async function runCli(args: string[]): Promise<void> {
  const program = new Command("hookrail").description("Lifecycle hooks for AI agents.").showSuggestionAfterError();
  for (const group of [fire, check, trust, manage, recipes, run, serve, install, exec]) group.register(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    printLine(`hookrail: ${messageOf(error)}`, process.stderr);
    process.exitCode = 1;
  }
}
