import type { Command } from "commander";
import { parseDialects } from "../../config/dialect-names.ts";
import { UsageError } from "../../core/errors.ts";
import type { CheckReport } from "../../manage/doctor/index.ts";
import { addCommand, type CommonFlags, loadOptionsOf, printJson } from "../shared.ts";

type Flags = CommonFlags & { file?: string };

async function examine(flags: Flags): Promise<CheckReport> {
  const { checkFile, checkHooks } = await import("../../manage/doctor/index.ts");
  if (flags.file !== undefined) {
    const [dialect, another] = flags.dialect === undefined ? [] : parseDialects(flags.dialect);
    if (another) throw new UsageError("With --file, --dialect takes one name: the agent that the file is written for.");
    return checkFile(flags.file, dialect, loadOptionsOf(flags));
  }
  const { loadHooks } = await import("../../load.ts");
  const hooks = await loadHooks({ ...loadOptionsOf(flags), journal: false });
  try {
    return checkHooks(hooks);
  } finally {
    await hooks.close();
  }
}

async function check(flags: Flags): Promise<void> {
  const report = await examine(flags);
  if (report.diagnostics.some(({ severity }) => severity === "error")) process.exitCode = 1;
  if (flags.json) return printJson(report);
  const [{ showCheck }, { render }, { resolveProject }] = await Promise.all([
    import("../../manage/doctor/view.ts"),
    import("../../manage/terminal.ts"),
    import("../../config/project-root.ts"),
  ]);
  const { stdout: output, env } = process;
  const place = { projectDir: resolveProject(flags.project), env };
  output.write(`${render((page) => showCheck(page, report, place), { output }, env)}\n`);
}

export function register(program: Command): void {
  addCommand(program, "check", "list the hooks and find mistakes in them, running nothing")
    .option("--file <path>", "check this one file, of any name")
    .action(check);
}
