import { messageOf } from "../core/errors.ts";
import { failed, type Outcome } from "../core/outcome.ts";

export function timedOut(timeoutMs: number): Outcome & { kind: "failed" } {
  return failed("timeout", `timed out after ${timeoutMs} ms`);
}

export function aborted(): Outcome & { kind: "failed" } {
  return failed("aborted", "was aborted");
}

/** Settles at the deadline or on abort even if `work` never does. A throw becomes a failure. */
export function withDeadline(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  if (signal?.aborted) return Promise.resolve(aborted());
  return new Promise((resolve) => {
    const controller = new AbortController();
    const settle = (outcome: Outcome): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      resolve(outcome);
    };
    const giveUp = (outcome: Outcome): void => {
      settle(outcome);
      controller.abort();
    };
    const onAbort = (): void => giveUp(aborted());
    const timer = setTimeout(() => giveUp(timedOut(timeoutMs)), timeoutMs);
    signal?.addEventListener("abort", onAbort);
    work(controller.signal).then(settle, (error: unknown) => settle(failed("error", `failed: ${messageOf(error)}`)));
  });
}
