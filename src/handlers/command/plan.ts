// Turns a command hook into the process that runs it.
import { isAbsolute, resolve } from "node:path";
import type { CommandSpec } from "../../core/hook.ts";
import type { Environment } from "../../core/places.ts";
import type { Invocation } from "../../process/child.ts";
import { statOf } from "../../process/find-program.ts";
import { IS_WINDOWS } from "../../process/groups.ts";
import type { KeyedCommand } from "../../process/launcher.ts";
import { replaceReferences } from "../../shell/placeholders.ts";
import { plainCommand } from "../../shell/plain.ts";
import { scriptsOf } from "../../shell/scripts.ts";
import { asPosixLine } from "../../shell/windows.ts";
import type { Launch } from "../handler.ts";
import { shellCall } from "./shells.ts";

export interface Plan extends KeyedCommand {
  /** The command as a POSIX line, or as words. */
  source: string | string[];
}

interface Plans {
  atRoot: Plan;
  followsCwd: boolean;
  /** For the last other folder that it ran in. */
  elsewhere?: Plan;
}

/** Planning parses the command, so plans are kept for as long as the engine keeps the hook and its environment. */
const kept: WeakMap<Environment, WeakMap<object, Plans>> = new WeakMap();

export function planOf(launch: Launch<CommandSpec>): Plan {
  const plans = plansOf(launch);
  if (!plans.followsCwd || launch.cwd === launch.projectDir) return plans.atRoot;
  const cwd = resolve(launch.projectDir, launch.cwd);
  if (!statOf(cwd)?.isDirectory()) return plans.atRoot;
  if (plans.elsewhere?.invocation.cwd !== cwd) plans.elsewhere = makePlan(launch, cwd);
  return plans.elsewhere;
}

function plansOf(launch: Launch<CommandSpec>): Plans {
  const { hook, env, projectDir } = launch;
  const known = kept.get(env)?.get(hook);
  if (known?.atRoot.invocation.cwd === projectDir) return known;
  const atRoot = makePlan(launch, projectDir);
  const followsCwd =
    hook.handler.followsCwd &&
    scriptsOf(atRoot.source, { ...env, PWD: undefined }).every(({ path }) => isAbsolute(path));
  const plans = { atRoot, followsCwd };
  kept.set(env, (kept.get(env) ?? new WeakMap()).set(hook, plans));
  return plans;
}

function makePlan({ hook, env: given }: Launch<CommandSpec>, cwd: string): Plan {
  const { command, args, shell, quotedPlaceholders } = hook.handler;
  const env = environmentFor(given, hook.handler, cwd);
  const names = Object.keys(hook.paths);
  const recurs = !hook.once && hook.event !== "SessionStart" && hook.event !== "SessionEnd";
  const planned = (invocation: Invocation, source: Plan["source"], words?: string[]): Plan => ({
    invocation,
    source,
    words,
    recurs,
    key: JSON.stringify(invocation),
  });

  if (args) {
    const fill = (word: string): string =>
      replaceReferences(word, names, (name) => env[name] ?? hook.paths[name] ?? "");
    const [program, filled] = [fill(command), args.map(fill)];
    return planned({ program, args: filled, cwd, env }, [program, ...filled]);
  }
  const placeholders = { names, inSingleQuotes: quotedPlaceholders };
  const { posixLine, ...call } = shellCall(shell, command, placeholders, { env, cwd, windows: IS_WINDOWS });
  const words = posixLine === undefined ? undefined : plainCommand(posixLine, env);
  return planned({ ...call, cwd, env }, posixLine ?? asPosixLine(command), words);
}

/** The same whether or not a shell stands between us and the program. */
function environmentFor(given: Environment, spec: CommandSpec, cwd: string): Environment {
  const utf8 = { PYTHONUTF8: given.PYTHONUTF8 ?? "1", PYTHONIOENCODING: spec.env.PYTHONIOENCODING ?? "utf-8" };
  const shell = {
    BASH_ENV: spec.env.BASH_ENV,
    PWD: cwd,
    OLDPWD: undefined,
    PS1: undefined,
    PS2: undefined,
    _: undefined,
    // Below level 2, a `bash -c` inside the hook would take our socket for a remote login and read ~/.bashrc.
    SHLVL: /^[1-9]\d?$/.test(given.SHLVL ?? "") ? given.SHLVL : "1",
  };
  return Object.fromEntries(Object.entries({ ...given, ...utf8, ...shell }).filter(([, value]) => value !== undefined));
}
