import { Command } from "commander";
import { requirePackage } from "../core/places.ts";
import { inert } from "../core/text.ts";
import * as check from "./commands/check.ts";
import * as exec from "./commands/exec.ts";
import * as fire from "./commands/fire.ts";
import * as install from "./commands/install.ts";
import * as manage from "./commands/manage.ts";
import * as recipes from "./commands/recipes.ts";
import * as run from "./commands/run.ts";
import * as serve from "./commands/serve.ts";
import * as trust from "./commands/trust.ts";
import { reportingErrors } from "./shared.ts";

export function runCli(args: string[]): Promise<void> {
  const { version } = requirePackage("hookrail/package.json") as { version: string };
  const program = new Command("hookrail")
    .description("Lifecycle hooks for AI agents.")
    .version(version)
    .configureOutput({ outputError: (text, write) => write(inert(text)) });
  for (const group of [recipes, check, trust, fire, manage, install, run, serve, exec]) group.register(program);
  return reportingErrors(() => program.parseAsync(args, { from: "user" }));
}
