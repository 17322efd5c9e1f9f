import type { Answer } from "./answer.ts";
import type { Hook } from "./hook.ts";
import type { JsonObject } from "./json.ts";
import type { Outcome } from "./outcome.ts";

/** Everything about one run of one hook. Nothing in it is masked or cut. */
export interface RunRecord {
  hook: Hook;
  /** Empty for a function hook. */
  fingerprint: string;
  projectDir: string;
  sessionId: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  ms: number;
  /** What the hook received. A command's stdin is this as compact JSON. */
  payload: JsonObject;
  outcome: Outcome;
  answer: Answer;
}
