import { isDeepStrictEqual } from "node:util";
import { messageOf, UsageError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Hooks } from "../engine/api.ts";
import type { Case, Expectation } from "./cases-file.ts";
import { fireMock } from "./dry-run.ts";
import type { MockOptions } from "./mock-input.ts";

export interface CaseResult {
  name: string;
  /** How the verdict differs from what was expected. Empty if the case passed. */
  problems: string[];
  /** Absent if the case's input is not valid for its event. */
  verdict?: Verdict;
}

export interface CasesReport {
  passed: number;
  failed: number;
  cases: CaseResult[];
}

function holds(actual: unknown, part: unknown): boolean {
  if (!isObject(actual) || !isObject(part)) return isDeepStrictEqual(actual, part);
  return Object.entries(part).every(([key, value]) => holds(actual[key], value));
}

function problemsOf(verdict: Verdict, expected: Expectation): string[] {
  const problems: string[] = [];
  const check = (what: string, fine: boolean, wanted: unknown, got: unknown): void => {
    if (!fine) problems.push(`Expected ${what} ${JSON.stringify(wanted)}, got ${JSON.stringify(got ?? null)}.`);
  };
  const checkText = (what: string, part: string | undefined, text: string = ""): void =>
    check(`${what} with`, part === undefined || text.includes(part), part, text);
  const ran = verdict.runs.map(({ name }) => name).sort();
  const warnings = verdict.warnings.map(({ message }) => message);

  check("the decision", verdict.decision === expected.decision, expected.decision, verdict.decision);
  checkText("a reason", expected.reason, verdict.reason);
  checkText("context", expected.context, verdict.context.join("\n"));
  checkText("a message", expected.message, verdict.messages.join("\n"));
  checkText("a warning", expected.warning, warnings.join("\n"));
  check("input with", holds(verdict.input, expected.input ?? {}), expected.input, verdict.input);
  check("runs of", isDeepStrictEqual(ran, expected.ran?.toSorted() ?? ran), expected.ran, ran);
  // A guard that crashed or is not trusted can give the expected decision by accident.
  return expected.warning === undefined ? [...problems, ...warnings] : problems;
}

async function runCase(hooks: Hooks, test: Case, options: MockOptions): Promise<CaseResult> {
  const name = test.name ?? `${test.event} ${JSON.stringify(test.input ?? {})}`;
  try {
    const { verdict } = await fireMock(hooks, test.event, { ...options, overrides: test.input });
    return { name, problems: problemsOf(verdict, test.expect), verdict };
  } catch (error) {
    if (error instanceof UsageError) return { name, problems: [messageOf(error)] };
    throw error;
  }
}

/** Fires each case for real, one after another and each in a new session. */
export async function runCases(
  hooks: Hooks,
  cases: readonly Case[],
  options: Omit<MockOptions, "overrides"> = {},
): Promise<CasesReport> {
  const results: CaseResult[] = [];
  for (const test of cases) results.push(await runCase(hooks, test, options));
  const failed = results.filter(({ problems }) => problems.length > 0).length;
  return { passed: results.length - failed, failed, cases: results };
}
