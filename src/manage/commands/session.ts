// What only a running session needs. On the command line, every command reads the files afresh.
import { showProblems } from "../view/panel.ts";
import { counted } from "../view/words.ts";
import type { Invocation, Report } from "./command.ts";

export async function reload({ hooks }: Invocation): Promise<Report> {
  await hooks.reload();
  const { hooks: loaded, diagnostics } = hooks.inspect();
  const active = loaded.filter(({ status }) => status === "active").length;
  return {
    data: { loaded: loaded.length, active, diagnostics },
    show(page) {
      page.line(
        `Reloaded ${counted(loaded.length, "hook")}, ${active} active. A changed switch or HTTP setting needs a restart.`,
      );
      showProblems(page, diagnostics, hooks);
    },
  };
}
