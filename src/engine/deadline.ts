// The host's deadline for a whole firing. Unlike an abort, it keeps the answers that came in time.
import type { Result } from "./result.ts";
import type { Hold } from "./select.ts";

export const PAST_DEADLINE: Hold = {
  warning: { code: "deadline", message: "The host's deadline came before every hook had answered." },
};

/** A hook that the deadline ended has timed out, with all that its `onFailure` makes of that. */
export function asTimedOut(result: Result): Result {
  if (result.answer.failure?.kind !== "aborted") return result;
  return {
    ...result,
    answer: { ...result.answer, failure: { kind: "timeout", message: "ran past the host's deadline" } },
  };
}
