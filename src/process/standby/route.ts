// The quickest way to start a command that gives the same result as starting it plainly.
import { openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { statOf } from "../../core/files.ts";
import type { Invocation } from "../child.ts";
import { findProgram } from "../find-program.ts";
import { stampOf } from "../stamp.ts";
import { GATES, type Gate } from "./gates.ts";
import { interpreterOf } from "./interpreter.ts";

export interface Command {
  invocation: Invocation;
  /** If `invocation` is a shell that would only start one program: that program and its arguments. */
  words?: readonly string[] | undefined;
}

export interface Gated {
  gate: Gate;
  invocation: Invocation;
}

export interface Route {
  cold: Invocation;
  /** Absent if the command cannot be started ahead. */
  gated?: Gated | undefined;
  /** Whether all that the route rests on, and all that a process inherits when it starts, is unchanged. */
  isCurrent(): boolean;
}

/** The fast paths are only proven on Linux. With mixed user ids, interpreters ignore their gates. */
export const HAS_FAST_PATHS: boolean =
  process.platform === "linux" &&
  process.getuid?.() === process.geteuid?.() &&
  process.getgid?.() === process.getegid?.();

/** A shell would obey, change or drop these, so it cannot be left out. */
const SHELL_VARIABLE: RegExp =
  /^(BASH\w*|SHELLOPTS|POSIXLY_CORRECT|EXECIGNORE|IFS|OPTIND|PS4|PPID|RANDOM|SECONDS|LINENO)$|\W/;
/** These run code of their own as a program loads. */
const LOADER_VARIABLE: RegExp = /^LD_(PRELOAD|AUDIT)$/;
/** Other bare names may be keywords or builtins. */
const SURELY_A_FILE: RegExp = /\/|^(node(js)?|python[\d.]*|bash)$/;

export function routeOf({ invocation, words }: Command): Route {
  const consulted: string[] = [];
  const direct = words && withoutShell(invocation, words, consulted);
  const gatedDirect = direct && gatedOf(direct, consulted);
  const gated = gatedDirect ?? gatedOf(invocation, consulted);
  const paths = [...new Set(consulted)];
  const stamp = stateOf(invocation.cwd, paths);
  return {
    cold: direct && gatedDirect ? direct : invocation,
    gated: stamp === undefined ? undefined : gated,
    isCurrent: () => stateOf(invocation.cwd, paths) === stamp,
  };
}

function withoutShell(
  shell: Invocation,
  [name = "", ...args]: readonly string[],
  consulted: string[],
): Invocation | undefined {
  const { cwd, env } = shell;
  if (!SURELY_A_FILE.test(name) || Object.keys(env).some((variable) => SHELL_VARIABLE.test(variable))) return undefined;
  // Only bash expands a tilde in PATH.
  if (env.PATH?.includes("~")) return undefined;
  const kind = basename(interpreterOf(shell, [])?.executable ?? "");
  const program = findProgram(name, env.PATH, cwd, consulted);
  if (!program || (kind !== "bash" && kind !== "dash")) return undefined;
  return { program, argv0: name, args, cwd, env: kind === "bash" ? { ...env, _: program } : env };
}

function gatedOf(cold: Invocation, consulted: string[]): Gated | undefined {
  if (Object.keys(cold.env).some((name) => LOADER_VARIABLE.test(name))) return undefined;
  const interpreter = interpreterOf(cold, consulted);
  if (!interpreter) return undefined;
  const gate = GATES.find(({ binary }) => binary.test(basename(interpreter.executable)));
  const invocation = gate?.apply(interpreter.invocation, interpreter.executable, consulted);
  return gate && invocation && { gate, invocation };
}

function stateOf(cwd: string, paths: readonly string[]): string | undefined {
  const inherited = inheritedState();
  if (inherited === undefined) return undefined;
  const folder = statOf(cwd);
  return `${inherited} ${folder?.dev}:${folder?.ino}${stampOf(paths)}`;
}

let statusFile: number | undefined;
const STATUS: Buffer = Buffer.alloc(1024);

/** The umask and the ids. `process.umask()` would set the mask to read it, under the feet of the host's other threads. */
function inheritedState(): string | undefined {
  try {
    statusFile ??= openSync("/proc/self/status", "r");
    const status = STATUS.toString("latin1", 0, readSync(statusFile, STATUS, 0, STATUS.length, 0));
    return status.match(/^(Umask|Uid|Gid|Groups):.*/gm)?.join();
  } catch {
    return undefined;
  }
}
