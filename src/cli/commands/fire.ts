import type { Command } from "commander";
import { addCommand, type CommonFlags, loadOptionsOf, printJson, printLine } from "../shared.ts";

export function register(program: Command): void {
  addCommand(program, "fire <event>", "fire one event, with its fields as JSON on stdin")
    .showHelpAfterError(`The event's fields go on stdin: echo '{"prompt":"Hi"}' | hookrail fire BeforeAgent`)
    .action(async (event: string, flags: CommonFlags) => {
      const { fire } = await import("../fire.ts");
      await fire(event, flags);
    });

  addCommand(program, "reload", "let sessions of fire and of bridged agents drop the hooks that were removed").action(
    async (flags: CommonFlags) => {
      const [{ reloadSessions }, { resolveProject }] = await Promise.all([
        import("../../oneshot/session-log.ts"),
        import("../../config/project-root.ts"),
      ]);
      const sessions = reloadSessions(process.env, resolveProject(loadOptionsOf(flags).projectDir));
      if (flags.json) printJson({ sessions });
      else printLine(`Reloaded the hooks of ${sessions} session${sessions === 1 ? "" : "s"}.`);
    },
  );
}
