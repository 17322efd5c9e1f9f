// What the host and a worker say to each other: lines of JSON, on a descriptor that the module's output never reaches.
import type { JsonObject } from "../../core/json.ts";
import type { Outcome } from "../../core/outcome.ts";
import type { Environment } from "../../core/places.ts";

export const CHANNEL_FD: number = 3;
/** How much of what a module prints is kept for one call. */
export const MAX_LOG_CHARACTERS: number = 64 * 1024;
/** Time for what a handler has not awaited, such as a line for a log, before its process ends. */
export const FAREWELL_MS: number = 200;

export interface CallMessage {
  event: string;
  payload: JsonObject;
  /** Present when it differs from the last call's. */
  env?: Environment;
}

export type ModuleOutcome = Outcome & {
  kind: "returned" | "failed";
  /** If the module has no handler for the event: the handlers that it does have. */
  handlesOnly?: string[];
};

export type WorkerMessage =
  /** `imports` has the module's own files, without its packages. */
  | { kind: "ready"; imports: string[] }
  | { kind: "log"; text: string }
  /** The worker cannot go on. */
  | { kind: "crashed"; outcome: ModuleOutcome }
  | ModuleOutcome;

/** A log never goes in `stdout`, where it could be taken for an answer. */
export function withLog(outcome: ModuleOutcome, log: string): ModuleOutcome {
  if (log === "") return outcome;
  return outcome.kind === "returned" ? { ...outcome, log } : { ...outcome, stderr: log + (outcome.stderr ?? "") };
}
