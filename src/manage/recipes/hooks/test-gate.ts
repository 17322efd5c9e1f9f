import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { digestOf } from "../../../core/digest.ts";
import { statOf } from "../../../core/files.ts";
import { stateDir } from "../../../core/places.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { runCommand } from "./run-command.ts";
import { checkOptions, foldersOf } from "./shared.ts";

export interface TestGateOptions {
  /** A program and its arguments. */
  command: string[];
  /** Also after a turn that changed no file. Outside a git repository, it runs after every turn anyway. */
  always?: boolean;
}

const OPTIONS: v.GenericSchema<unknown, Required<TestGateOptions>> = v.strictObject({
  command: v.pipe(v.array(v.string()), v.nonEmpty('Name the program that runs the tests, such as ["npm", "test"]')),
  always: v.optional(v.boolean(), false),
});

/** Changes whenever a file that git does not ignore does. Undefined if git cannot tell. */
async function treeState(projectDir: string, signal: AbortSignal): Promise<string | undefined> {
  const list = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
  const listed = await runCommand(list, projectDir, signal).catch(() => undefined);
  if (listed?.code !== 0) return undefined;
  const stamps = listed.stdout
    .split("\0")
    .filter(Boolean)
    .sort()
    .map((name) => {
      const stats = statOf(join(projectDir, name));
      return `${name} ${stats?.size} ${stats?.ctimeMs}`;
    });
  return `1 ${digestOf(stamps.join("\0"))}`;
}

/** On disk, as the two ends of a turn may reach different processes. */
function noteFile(projectDir: string, session: string): string {
  return join(stateDir(process.env), "test-gate", digestOf(`${projectDir}\0${session}`));
}

/** Sends the agent back to work while the tests fail. */
export function testGate(options: TestGateOptions): HookHandlers {
  const { command, always } = checkOptions("testGate", OPTIONS, options);
  return {
    async BeforeAgent({ session_id, cwd }, { signal }) {
      const { projectDir } = foldersOf(cwd);
      const note = noteFile(projectDir, session_id);
      // A note that is still there is from a turn that was cut short, whose changes are yet to be tested.
      const state = always || existsSync(note) ? undefined : await treeState(projectDir, signal);
      if (state === undefined) return;
      mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
      writeFileSync(note, state, { mode: 0o600 });
    },

    async AfterAgent({ session_id, cwd, stop_hook_active }, { signal }) {
      const { projectDir } = foldersOf(cwd);
      const note = noteFile(projectDir, session_id);
      const atStart = existsSync(note) ? readFileSync(note, "utf8") : undefined;
      rmSync(note, { force: true });
      if (atStart !== undefined && !stop_hook_active && atStart === (await treeState(projectDir, signal))) return;
      const { code, outputEnd } = await runCommand(command, projectDir, signal);
      if (code === 0) return;
      return { decision: "retry", reason: `"${command.join(" ")}" fails. Fix that before you finish.\n\n${outputEnd}` };
    },
  };
}
