// Works out which interpreter the system would end up running, as the kernel and `env` would.
import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import type { Invocation } from "../child.ts";
import { findProgram, pathFrom } from "../find-program.ts";

export interface Interpreter {
  /** Starts the binary itself, with the arguments that a shebang line would have given it. */
  invocation: Invocation;
  /** The binary's real path. */
  executable: string;
}

const SHEBANG: RegExp = /^#![ \t]*(\/\S+)(?:[ \t]+(\S+))?[ \t]*\n/;
const ENV_PROGRAM: RegExp = /^(\/usr)?\/bin\/env$/;

/** Undefined unless it is a binary, or a script whose shebang line simply names one. */
export function interpreterOf(invocation: Invocation, consulted: string[]): Interpreter | undefined {
  const program = open(invocation, consulted);
  if (!program) return undefined;
  const [, path, argument] = SHEBANG.exec(program.head) ?? [];
  if (path === undefined) return asBinary(program);

  const words = argument === undefined ? [path] : ENV_PROGRAM.test(path) ? [argument] : [path, argument];
  const [name = path, ...flags] = words;
  const args = [...flags, program.invocation.program, ...invocation.args];
  return asBinary(open({ ...invocation, program: name, argv0: name, args }, consulted));
}

type Opened = Interpreter & { head: string };

function asBinary(program: Opened | undefined): Interpreter | undefined {
  return program?.head.startsWith("\x7fELF") ? program : undefined;
}

function open(invocation: Invocation, consulted: string[]): Opened | undefined {
  const { program, argv0 = program, env, cwd } = invocation;
  const found = findProgram(program, env.PATH, cwd, consulted);
  if (!found) return undefined;
  try {
    const executable = realpathSync.native(pathFrom(cwd, found));
    return { invocation: { ...invocation, program: found, argv0 }, executable, head: headOf(executable) };
  } catch {
    return undefined;
  }
}

/** As much as any kernel reads of a shebang line. */
function headOf(file: string): string {
  const head = Buffer.alloc(127);
  const descriptor = openSync(file, "r");
  try {
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
