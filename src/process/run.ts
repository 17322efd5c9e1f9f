import { setMaxListeners } from "node:events";
import { Child, type Finished, type Invocation, type Job } from "./child.ts";
import { takeFreeSlot, waitForSlot } from "./slots.ts";

export type ProcessRequest = Invocation & Job;

/** Output so far is kept however the process ended. `queuedMs` was not counted against the timeout. */
export type ProcessResult = Finished & { queuedMs: number };

export const ABORTED: Finished = { kind: "aborted", stdout: "", stderr: "" };

/**
 * Runs a program to its own exit, without a shell. Never rejects. On timeout, abort, endless output or the host's
 * death, its whole process group is ended; otherwise its background children are left alone.
 */
export function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  return runInSlot(request.signal, () => new Child(request).run(request));
}

/** Calls `start` once there is room for another process. */
export async function runInSlot(
  signal: AbortSignal | undefined,
  start: () => Promise<Finished>,
): Promise<ProcessResult> {
  // Any number of runs may share one signal.
  if (signal) setMaxListeners(0, signal);
  let queuedMs = 0;
  let release = takeFreeSlot();
  if (!release && !signal?.aborted) {
    const since = performance.now();
    release = await waitForSlot(signal);
    queuedMs = performance.now() - since;
  }
  try {
    if (signal?.aborted) return { ...ABORTED, queuedMs };
    return { ...(await start()), queuedMs };
  } catch (error) {
    return { kind: "not-started", error, stdout: "", stderr: "", queuedMs };
  } finally {
    release?.();
  }
}
