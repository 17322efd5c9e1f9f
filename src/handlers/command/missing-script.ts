// Python, uv, Perl, dash and others exit 2 for a script that is not there, which would read as a deny.
import { basename } from "node:path";
import { statOf } from "../../core/files.ts";
import { pathFrom } from "../../process/find-program.ts";
import { readCommandLine } from "../../shell/commands.ts";
import type { SimpleCommand } from "../../shell/simple-command.ts";
import type { Plan } from "./plan.ts";

const ANY_COMPLAINT: RegExp = /No such file|can(no|')t (open|find)|not (found|recognized)/i;
/** In the interpreters' own words, which a hook's message about a missing file is not. */
const EXIT_2_COMPLAINTS: readonly RegExp[] = [
  /: can't open file ['"](.+)['"]: \[Errno 2\]/,
  /: \d+: (?:\.: )?(?:cannot open (.+): No such file|Can't open (.+))/,
  /^Can't open perl script "(.+)": No such file/,
  /^error: Failed to spawn: `(.+)`\s+(?:Caused by|cause): No such file/,
];
/** Programs that take their script's path as it is, and so have run nothing if that is absent. */
const TAKES_PATH_AS_IS: RegExp = /^(python[\d.]*|(da)?sh|perl|g?awk|jq|make)$/;
/** Programs around a script that have no verdict of their own. */
const PLUMBING: RegExp = /^(cd|cat|echo|printf|exec|env|export|set|timeout)$/;

/** The absent script that explains why the command failed. If the failure could be the hook's own answer, none. */
export function missingScript(plan: Plan, code: number | undefined, stderr: string): string | undefined {
  const missing = plan.scripts.filter((path) => !statOf(path));
  // An indented line goes on from the one before, as uv's causes do.
  const lines = stderr
    .slice(-4096)
    .trim()
    .split(/\n(?! )/);
  if (code === 2) return behindExit2(plan, missing, lines.at(-1) ?? "");
  if (code === undefined) return missing[0];
  return missing.find((path) => lines.some((line) => ANY_COMPLAINT.test(line) && line.includes(basename(path))));
}

function behindExit2({ source, scripts, invocation }: Plan, missing: string[], lastLine: string): string | undefined {
  const complaint = EXIT_2_COMPLAINTS.map((pattern) => pattern.exec(lastLine)).find(Boolean);
  if (!complaint && !missing.some((path) => lastLine === "" || lastLine.includes(basename(path)))) return undefined;
  const actors = readCommandLine(source, invocation.env).commands.filter(hasVerdict);
  const noScriptRan = missing.length === scripts.length;
  if (!complaint) {
    // Whatever its words, and even with stderr silenced, a lone interpreter cannot have run anything.
    const lone = actors.length === 1 && TAKES_PATH_AS_IS.test(actors[0]?.program ?? "");
    return lone && noScriptRan ? missing[0] : undefined;
  }

  const named = complaint[1] ?? complaint[2] ?? "";
  const script = missing.find((path) => basename(path) === basename(named)) ?? pathFrom(invocation.cwd, named);
  if (statOf(script)) return undefined;
  const namesIt = ({ words }: SimpleCommand): boolean => words.some(({ text }) => basename(text) === basename(script));
  const stopsAtFailure = typeof source !== "string" || !/[;\n]|\|\|/.test(source.trim());
  // Named elsewhere, as in package.json. A script that did run may have chosen to deny without its helper.
  if (!actors.some(namesIt)) return stopsAtFailure && noScriptRan ? script : undefined;
  return stopsAtFailure || actors.slice(-1).some(namesIt) ? script : undefined;
}

function hasVerdict({ program, words }: SimpleCommand): boolean {
  const passesCodeOn = program === "exit" && (words[1]?.text ?? "$?") === "$?";
  return !passesCodeOn && !PLUMBING.test(program);
}
