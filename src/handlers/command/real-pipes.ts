// Node gives a child sockets for stdio, and Linux cannot open a socket as /dev/stdin. A guard that reads its event
// that way, as it can on macOS and under DotCraft, would see nothing and pass everything. It gets real pipes instead.
import { smallText } from "../../core/files.ts";
import type { Invocation } from "../../process/child.ts";
import { findProgram } from "../../process/find-program.ts";

/** Anything larger is taken for a binary or a bundle, which names these paths without needing them. */
const MAX_SCRIPT_BYTES: number = 128 * 1024;

const CAT: string = "PATH=$PATH:/usr/bin:/bin exec cat";
const REDIRECTS: readonly [RegExp, string][] = [
  [/\/dev\/stdin|\/(dev|proc\/self)\/fd\/0\b/, `< <(${CAT} 2>/dev/null)`],
  [/\/dev\/stdout|\/(dev|proc\/self)\/fd\/1\b/, `> >(${CAT})`],
  [/\/dev\/stderr|\/(dev|proc\/self)\/fd\/2\b/, `2> >(${CAT} >&2)`],
];

/** The command's arguments and the text of its scripts. */
export function codeOfCommand({ args }: Invocation, scripts: readonly string[]): string {
  return [...args, ...scripts.map((script) => smallText(script, MAX_SCRIPT_BYTES) ?? "")].join("\n");
}

/** Undefined unless the code names such a path. */
export function withRealPipes(invocation: Invocation, code: string): Invocation | undefined {
  if (process.platform !== "linux") return undefined;
  const { program, args, env, cwd } = invocation;
  const redirects = REDIRECTS.filter(([mention]) => mention.test(code)).map(([, redirect]) => redirect);
  const bash = redirects.length > 0 && findProgram("bash", `/usr/bin:/bin:${env.PATH}`, cwd);
  if (!bash) return undefined;
  return {
    program: bash,
    args: ["--norc", "-c", `exec "$@" ${redirects.join(" ")}`, "bash", program, ...args],
    env,
    cwd,
  };
}
