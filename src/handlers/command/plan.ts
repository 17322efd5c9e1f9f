// Turns a command hook into the process that runs it.
import { isAbsolute, resolve } from "node:path";
import { statOf } from "../../core/files.ts";
import type { CommandSpec } from "../../core/hook.ts";
import type { Environment } from "../../core/places.ts";
import type { Invocation } from "../../process/child.ts";
import { pathFrom } from "../../process/find-program.ts";
import { IS_WINDOWS } from "../../process/groups.ts";
import type { KeyedCommand } from "../../process/launcher.ts";
import { stampOf } from "../../process/stamp.ts";
import { replaceReferences } from "../../shell/placeholders.ts";
import { plainCommand } from "../../shell/plain.ts";
import { type Target, targetsOf } from "../../shell/scripts.ts";
import { asPosixLine } from "../../shell/windows.ts";
import type { Launch } from "../handler.ts";
import { codeOfCommand, withRealPipes } from "./real-pipes.ts";
import { shellCall } from "./shells.ts";

interface Call {
  invocation: Invocation;
  /** The command as a POSIX line, or as words. */
  source: string | string[];
  words?: string[] | undefined;
}

export interface Plan extends KeyedCommand, Pick<Call, "source"> {
  /** The absolute paths of the scripts that it names, and their state when the plan was made. */
  scripts: string[];
  stamp: string;
  /** What it runs from wherever it starts. */
  relativeTargets: Target[];
  relaysOutput: boolean;
}

/** Planning parses the command, so plans are kept for as long as the engine keeps the hook and its environment. */
const kept: WeakMap<Environment, WeakMap<object, { atRoot?: Plan; elsewhere?: Plan }>> = new WeakMap();

export function planOf(launch: Launch<CommandSpec>): Plan {
  const { hook, env, projectDir } = launch;
  const plans = kept.get(env)?.get(hook) ?? {};
  if (!plans.atRoot) kept.set(env, (kept.get(env) ?? new WeakMap()).set(hook, plans));
  const planIn = (cwd: string, last: Plan | undefined): Plan =>
    last?.invocation.cwd === cwd && stampOf(last.scripts) === last.stamp ? last : makePlan(launch, cwd);

  plans.atRoot = planIn(projectDir, plans.atRoot);
  if (!hook.handler.followsCwd || launch.cwd === projectDir) return plans.atRoot;
  const cwd = resolve(projectDir, launch.cwd);
  // Trust covers the files at the root, so another folder's must not run in their place.
  const dependsOnFolder = ({ kind, path }: Target): boolean =>
    kind !== "possible" || [projectDir, cwd].some((folder) => statOf(pathFrom(folder, path)));
  if (plans.atRoot.relativeTargets.some(dependsOnFolder) || !statOf(cwd)?.isDirectory()) return plans.atRoot;
  plans.elsewhere = planIn(cwd, plans.elsewhere);
  return plans.elsewhere;
}

function makePlan(launch: Launch<CommandSpec>, cwd: string): Plan {
  const { once, event, background } = launch.hook;
  const { invocation, source, words } = callOf(launch, cwd);
  // Without PWD, a script under $PWD or $(pwd) counts as relative.
  const targets = targetsOf(source, { ...invocation.env, PWD: undefined });
  const scripts = targets.filter(({ kind }) => kind === "script").map(({ path }) => pathFrom(cwd, path));
  const stamp = stampOf(scripts);
  const code = codeOfCommand(invocation, scripts);
  const piped = withRealPipes(invocation, code);
  return {
    ...(piped ? { invocation: piped } : { invocation, words }),
    key: JSON.stringify(piped ?? invocation),
    recurs: !once && !background && event !== "SessionStart" && event !== "SessionEnd",
    relaysOutput: /> >\(/.test(`${code}${piped?.args}`),
    source,
    scripts,
    stamp,
    relativeTargets: targets.filter(({ path }) => !isAbsolute(path)),
  };
}

function callOf({ hook, env: given }: Launch<CommandSpec>, cwd: string): Call {
  const { command, args, shell, quotedPlaceholders } = hook.handler;
  const env = environmentFor(given, hook.handler, cwd);
  const names = Object.keys(hook.paths);
  if (args) {
    const fill = (word: string): string =>
      replaceReferences(word, names, (name) => env[name] ?? hook.paths[name] ?? "");
    const [program, filled] = [fill(command), args.map(fill)];
    return { invocation: { program, args: filled, cwd, env }, source: [program, ...filled] };
  }
  const placeholders = { names, inSingleQuotes: quotedPlaceholders };
  const { posixLine, ...call } = shellCall(shell, command, placeholders, { env, cwd, windows: IS_WINDOWS });
  const words = posixLine === undefined ? undefined : plainCommand(posixLine, env);
  return { invocation: { ...call, cwd, env }, source: posixLine ?? asPosixLine(command), words };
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
