import { resolve } from "node:path";
import { type CommandSpec, type Entry, isHook } from "../core/hook.ts";
import { type Environment, homeDir } from "../core/places.ts";
import { modulePath } from "../shell/module-path.ts";
import { type Target, targetsOf } from "../shell/scripts.ts";
import { asPosixLine, isWindowsShell } from "../shell/windows.ts";
import { expandPlaceholders, type Variables } from "../shell/words.ts";

/** The variables whose values are settled by the hook's definition and its place. */
export function variablesOf(entry: Entry, projectDir: string, env: Environment): Variables {
  const own = isHook(entry) && "env" in entry.handler ? Object.entries(entry.handler.env) : [];
  const filled = own.map(([name, value]) => [name, expandPlaceholders(value, entry.paths)]);
  return { HOME: homeDir(env), ...entry.paths, ...Object.fromEntries(filled), PWD: projectDir };
}

/** The command in the form that the bash parser takes. */
function commandOf({ command, args, shell }: CommandSpec): string | string[] {
  if (args) return [command, ...args];
  return (shell === undefined ? process.platform === "win32" : isWindowsShell(shell)) ? asPosixLine(command) : command;
}

/** What a hook runs, with absolute paths. It reads no file. */
export function hookTargets(entry: Entry, projectDir: string, env: Environment): Target[] {
  if (!isHook(entry)) return [];
  const { handler } = entry;
  if (handler.type === "module") {
    const path = modulePath(handler.path, entry, projectDir, homeDir(env));
    return [{ kind: "script", path, direct: false, sourced: false, resolves: false }];
  }
  if (handler.type !== "command") return [];
  const variables = variablesOf(entry, projectDir, env);
  const ownShell = handler.shell === undefined || handler.args ? [] : targetsOf([handler.shell], variables);
  const targets = [...ownShell, ...targetsOf(commandOf(handler), variables)];
  return targets.map((target) => ({ ...target, path: resolve(projectDir, target.path) }));
}
