// The commands whose form in a running session differs from their form on the command line.
import { loadHooks } from "../../load.ts";
import { checkHooks } from "../doctor/index.ts";
import { showCheck } from "../doctor/view.ts";
import { showProblems } from "../view/panel.ts";
import { counted } from "../view/words.ts";
import type { Invocation, Report } from "./command.ts";
import { optionsOf } from "./selection.ts";

/** Checks the files as they are now, and leaves the session with the hooks that it has. */
export async function check({ hooks }: Invocation): Promise<Report> {
  const fresh = await loadHooks({ ...optionsOf(hooks), standbys: false, journal: false });
  try {
    const data = checkHooks(fresh, hooks.tools);
    return { data, show: (page) => showCheck(page, data, hooks) };
  } finally {
    await fresh.close();
  }
}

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
