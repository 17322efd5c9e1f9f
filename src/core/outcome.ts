export type FailureKind =
  | "not-started"
  | "missing-script"
  | "timeout"
  | "killed"
  | "aborted"
  | "exit-code"
  | "bad-output"
  | "too-much-output"
  | "budget-spent"
  /** A URL that the HTTP rules forbid. */
  | "refused"
  /** A throw, an HTTP error or a model error. */
  | "error";

export interface Failure {
  kind: FailureKind;
  /** Completes the sentence `Hook "x" ...`, such as `timed out after 500 ms`. */
  message: string;
}

/** What running a hook gave, before any protocol has read it. */
export type Outcome = (
  | { kind: "exited"; code: number; stdout: string; stderr: string }
  /** The body of a 2xx HTTP reply, and whether its content type was JSON. */
  | { kind: "replied"; body: string; json: boolean }
  /** What a function or module hook returned. `log` is what it printed meanwhile. */
  | { kind: "returned"; value: unknown; log?: string }
  /** A model's judgement, from a prompt or agent hook. */
  | { kind: "judged"; ok: boolean; reason?: string; context?: string; impossible?: boolean }
  /** Output so far is kept, because a deny printed before a crash still counts. */
  | { kind: "failed"; failure: Failure; stdout?: string; stderr?: string }
) & {
  /** Time spent waiting for a free slot, which is not charged to the hook. */
  queuedMs?: number;
  /** Whether a standby served the run. */
  warm?: boolean;
};

export function failed(kind: FailureKind, message: string): Outcome & { kind: "failed" } {
  return { kind: "failed", failure: { kind, message } };
}
