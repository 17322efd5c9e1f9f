// Python and dash exit 2 for a script that is not there, which would read as a deny.
import { basename } from "node:path";
import { statOf } from "../../process/find-program.ts";
import { readCommandLine } from "../../shell/commands.ts";
import type { Plan } from "./plan.ts";

const COMPLAINT: RegExp = /No such file|can(no|')t (open|find)|not (found|recognized)/i;
/** Programs around a script that have no verdict of their own. */
const PLUMBING: RegExp = /^(cd|cat|echo|printf|exec|env|export|set|timeout)$/;

/** The absent script that explains why the command failed. If the failure could be the hook's own answer, none. */
export function missingScript(
  { source, scripts, invocation }: Plan,
  code: number | undefined,
  stderr: string,
): string | undefined {
  const missing = scripts.filter((path) => !statOf(path));
  if (missing.length === 0) return undefined;

  const lines = stderr.slice(-4096).trim().split("\n");
  // A complaint that other output followed did not end the command.
  const complaints = (code === 2 ? lines.slice(-1) : lines).filter((line) => COMPLAINT.test(line));
  const blamed = missing.find((path) => complaints.some((line) => line.includes(basename(path))));
  if (code !== 2 && code !== undefined && code !== 127) return blamed;

  const { commands } = readCommandLine(source, invocation.env);
  const actors = commands.filter(({ program }) => !PLUMBING.test(program));
  // With stderr silenced there is no complaint to go by, but a lone interpreter cannot have run anything.
  if (actors.length === 1 && missing.length === scripts.length && stderr.trim() === "") {
    return code === 2 && !/^(python|(da)?sh$)/.test(actors[0]?.program ?? "") ? undefined : missing[0];
  }
  if (blamed === undefined || code !== 2) return blamed;
  const stopsAtFailure = typeof source !== "string" || !/[;\n]|\|\|/.test(source.trim());
  const runsLast = actors.at(-1)?.words.some(({ text }) => basename(text) === basename(blamed));
  return stopsAtFailure || runsLast ? blamed : undefined;
}
