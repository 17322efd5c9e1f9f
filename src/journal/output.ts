import { inspect } from "node:util";
import type { Outcome } from "../core/outcome.ts";

export interface Output {
  exitCode?: number;
  stdout?: string;
  stderr?: string;
}

function textOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // A function hook can return what JSON cannot hold.
    return inspect(value);
  }
}

/** What a hook of any type gave, in a command's terms: a reply, a returned value or a judgement is its stdout. */
export function outputOf(outcome: Outcome): Output {
  switch (outcome.kind) {
    case "exited":
      return { exitCode: outcome.code, stdout: outcome.stdout, stderr: outcome.stderr };
    case "replied":
      return { stdout: outcome.body };
    case "returned":
      return { stdout: textOf(outcome.value), stderr: outcome.log };
    case "judged":
      return { stdout: JSON.stringify(outcome, ["ok", "reason", "context", "impossible"]) };
    case "failed":
      return { stdout: outcome.stdout, stderr: outcome.stderr };
  }
}
