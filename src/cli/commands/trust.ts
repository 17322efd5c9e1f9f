import type { Command } from "commander";
import type { TrustReport } from "../../manage/trust.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printJson, printLine } from "../shared.ts";

function show(report: TrustReport, flags: CommonFlags): void {
  if (flags.json) {
    printJson(report);
    return;
  }
  printLine(`Trusted in ${report.projectDir}:`);
  for (const { hook } of report.hooks)
    printLine(`  ${hook.name} on ${hook.event}: ${JSON.stringify(hook.entry.written.handler)}`);
  for (const { file, options, effects } of report.options)
    printLine(`  ${file}: ${JSON.stringify(options)} ${effects.join("; ")}`);
}

export function register(program: Command): void {
  const manage = (): Promise<typeof import("../../manage/trust.ts")> => import("../../manage/trust.ts");
  addCommand(program, "trust-project", "trust the folder, its options and all its hooks").action(
    async (flags: CommonFlags) => show((await manage()).trustProject(loadOptionsOf(flags)), flags),
  );
  addCommand(program, "trust <hook>", "trust one hook, by index, fingerprint or name").action(
    async (hook: string, flags: CommonFlags) => show((await manage()).trustHook(loadOptionsOf(flags), hook), flags),
  );
  addCommand(program, "trust-folder", "trust the folder, but none of its hooks").action(async (flags: CommonFlags) =>
    printLine(`Trusted the folder ${(await manage()).trustFolder(loadOptionsOf(flags)).projectDir}.`),
  );
  addCommand(program, "untrust [hook]", "forget one hook, or the whole project").action(
    async (hook: string | undefined, flags: CommonFlags) =>
      printLine(`Forgot: ${(await manage()).untrust(loadOptionsOf(flags), hook).hooks.join(", ")}`),
  );
}
