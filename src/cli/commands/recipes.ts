import { relative } from "node:path";
import type { Command } from "commander";
import { isInside } from "../../core/places.ts";
import type { SetupResult } from "../../manage/recipes/install.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printJson, printLine } from "../shared.ts";

type Flags = CommonFlags & { user?: boolean };

const USER_FLAG: [string, string] = ["--user", "in ~/.hookrail, for every project"];

function report(result: SetupResult, flags: Flags, next: string | undefined): void {
  if (flags.json) return void printJson(result);
  const shown = (file: string): string => (isInside(".", file) ? relative(".", file) : file);
  for (const file of result.written) printLine(`Wrote ${shown(file)}`);
  if (result.written.length === 0) printLine(`Nothing to change in ${shown(result.settings)}.`);
  for (const line of [...result.todo, ...(next ? [next] : [])]) printLine(line);
}

async function staleInstallsOf(flags: Flags): Promise<string[]> {
  const [{ loadHooks }, { staleInstalls }] = await Promise.all([
    import("../../load.ts"),
    import("../../manage/stale-installs.ts"),
  ]);
  const hooks = await loadHooks({ ...loadOptionsOf(flags), journal: false });
  try {
    return staleInstalls(hooks);
  } finally {
    await hooks.close();
  }
}

async function listRecipes(flags: Flags): Promise<void> {
  const { RECIPES } = await import("../../manage/recipes/catalog.ts");
  if (flags.json) return void printJson({ recipes: RECIPES.map(({ name, summary }) => ({ name, summary })) });
  for (const { name, summary } of RECIPES) printLine(`${name.padEnd(20)}${summary}`);
}

export function register(program: Command): void {
  addCommand(program, "init", "create .hookrail/settings.json")
    .option(...USER_FLAG)
    .action(async (flags: Flags) => {
      const { initSettings } = await import("../../manage/recipes/install.ts");
      const result = await initSettings({ projectDir: flags.project, user: flags.user });
      const isNew = result.written.includes(result.settings);
      report(result, flags, isNew ? 'Add a hook to it, or run "hookrail add" to see the ready ones.' : undefined);
    });

  addCommand(program, "add [recipes...]", "add ready hooks, or list them")
    .option(...USER_FLAG)
    .action(async (names: string[], flags: Flags) => {
      if (names.length === 0) return listRecipes(flags);
      const { addRecipes } = await import("../../manage/recipes/install.ts");
      const result = await addRecipes(names, { projectDir: flags.project, user: flags.user });
      result.todo.push(...(await staleInstallsOf(flags)));
      const waits = result.needsTrust && result.written.length > 0;
      report(result, flags, waits ? 'A new hook runs once it is trusted: "hookrail trust-project".' : undefined);
    });
}
