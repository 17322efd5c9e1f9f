// Regular expressions from settings files, which must not be able to hang the host.
import type { Context, Script } from "node:vm";
import { codeOf } from "./errors.ts";
import { requirePackage } from "./places.ts";
import { safeTextLength } from "./regex-cost.ts";

type Test = (text: string) => boolean;

const DEADLINE_MS: number = 40;
const REMEMBERED_TEXTS: number = 256;
/** Syntax that RE2 reads otherwise than JavaScript does, or not at all. */
const NOT_FOR_RE2: RegExp = /\\[^dDwWsSbB\W]|\(\?(?!:)|\[\^?\]|\[:|\{0\d|,0\d|\\[dDwWsS]-|[^ -~]/;
/** On other characters, the two disagree about `.`, `\s` and case. */
const SHORT_ASCII: RegExp = /^[ -~]{0,4096}$/;

let sandbox: { context: Context; script: Script } | undefined;

/** V8 can interrupt a match only inside a script with a timeout. True if it had to. */
function testWithDeadline(regex: RegExp, text: string): boolean {
  const vm = requirePackage("node:vm") as typeof import("node:vm");
  sandbox ??= { context: vm.createContext(), script: new vm.Script("regex.test(text)") };
  const start = process.cpuUsage();
  // On a busy machine the deadline can pass before the match has had its turn.
  for (let attempt = 0; attempt < 5 && process.cpuUsage(start).user < DEADLINE_MS * 500; attempt++) {
    try {
      return sandbox.script.runInContext(Object.assign(sandbox.context, { regex, text }), { timeout: DEADLINE_MS });
    } catch (error) {
      if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") break;
    }
  }
  return true;
}

function compileLinear({ source, ignoreCase }: RegExp): Test | undefined {
  if (source.length > 1000 || NOT_FOR_RE2.test(source)) return undefined;
  const { RE2JS } = requirePackage("re2js") as typeof import("re2js");
  try {
    const compiled = RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    return (text) => compiled.matcher(text).find();
  } catch {
    return undefined;
  }
}

function compileGuarded(regex: RegExp): Test {
  const linear = compileLinear(regex);
  const answers = new Map<string, boolean>();
  return (text) => {
    const answer =
      answers.get(text) ?? (linear && SHORT_ASCII.test(text) ? linear(text) : testWithDeadline(regex, text));
    if (answers.size >= REMEMBERED_TEXTS) answers.clear();
    if (text.length <= 4096) answers.set(text, answer);
    return answer;
  };
}

/**
 * A test with JavaScript's semantics, or undefined if the pattern does not compile.
 * It never hangs: where no engine can answer in time, it says true, so that a guard runs.
 */
export function compileRegex(source: string, { ignoreCase = false }: { ignoreCase?: boolean } = {}): Test | undefined {
  let regex: RegExp;
  try {
    regex = new RegExp(source, ignoreCase ? "i" : "");
  } catch {
    return undefined;
  }
  let safeLength: number | undefined;
  let guarded: Test | undefined;
  return (text) => {
    safeLength ??= safeTextLength(source);
    if (text.length <= safeLength) return regex.test(text);
    guarded ??= compileGuarded(regex);
    return guarded(text);
  };
}
