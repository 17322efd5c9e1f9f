import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../../core/errors.ts";
import { MAX_TIMEOUT_MS } from "../../../core/limits.ts";
import { runProcess } from "../../../process/run.ts";

const SHOWN_CHARACTERS: number = 4000;

/**
 * Runs a program as a package script would, with the project's own programs first on the path.
 * Throws if it does not come to an exit of its own. The hook's timeout ends it, through `signal`.
 */
export async function runCommand(
  [program = "", ...args]: readonly string[],
  cwd: string,
  signal: AbortSignal,
): Promise<{ code: number; stdout: string; outputEnd: string }> {
  const PATH = `${join(cwd, "node_modules", ".bin")}${delimiter}${process.env.PATH}`;
  const env = { ...(process.env as Record<string, string>), PATH };
  const result = await runProcess({ program, args, cwd, env, stdin: "", timeoutMs: MAX_TIMEOUT_MS, signal });
  if (result.kind === "not-started") throw new Error(`"${program}" could not start: ${messageOf(result.error)}`);
  if (result.kind !== "exited") throw new Error(`"${program}" did not finish (${result.kind}).`);
  const ends = [result.stdout, result.stderr].map((text) =>
    stripVTControlCharacters(text.slice(-SHOWN_CHARACTERS)).trim(),
  );
  return { code: result.code, stdout: result.stdout, outputEnd: ends.filter(Boolean).join("\n") };
}
