// "hookrail/otel". Only this entry point needs @opentelemetry/api.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { context } from "@opentelemetry/api";
import * as v from "valibot";
import { codeOf } from "../core/errors.ts";
import { tryParseJson } from "../core/json.ts";
import type { Environment } from "../core/places.ts";
import type { RunRecord } from "../core/run-record.ts";
import { writeWhole } from "../core/write-whole.ts";
import { entryMaker } from "./entry.ts";
import { JournalReader, type Offsets } from "./read.ts";
import { journalDir } from "./segments.ts";
import { type TelemetryOptions, telemetryReporter } from "./telemetry.ts";

export type { TelemetryOptions };

/** What `loadHooks` gives. */
export interface RunSource {
  readonly env: Environment;
  onRun(listener: (run: RunRecord) => void): () => void;
}

/**
 * Reports each run of a hook as a span, under the span that was active at `fire`, and as metrics.
 * Returns the function that stops this. Call it before shutting the SDK down: it reports the runs that are still queued.
 */
export function instrumentHooks(hooks: RunSource, options: TelemetryOptions = {}): () => void {
  const report = telemetryReporter(options);
  const queued: { run: RunRecord; parent: ReturnType<typeof context.active> }[] = [];
  const flush = (): void => {
    const entryOf = entryMaker(hooks.env);
    for (const { run, parent } of queued.splice(0)) {
      try {
        context.with(parent, report, undefined, entryOf(run));
      } catch {
        // Telemetry never brings a host down.
      }
    }
  };
  const unsubscribe = hooks.onRun((run) => {
    if (queued.push({ run, parent: context.active() }) === 1) setImmediate(flush);
  });
  return () => {
    unsubscribe();
    flush();
  };
}

export interface ForwardOptions extends TelemetryOptions {
  /** Exports what was reported, and rejects if the collector did not take it: `() => provider.forceFlush()`. */
  flush(): Promise<void>;
  /** Locates the journal. Default: `process.env`. */
  env?: Environment;
  /** Go on as more runs are written, until `signal` aborts. Default: false. */
  follow?: boolean;
  signal?: AbortSignal;
}

const PROGRESS = v.object({ v: v.literal(1), offsets: v.record(v.string(), v.number()) });
// Below the 2,048 spans beyond which the SDK's batch processor drops them.
const SPANS_PER_FLUSH: number = 500;

function readProgress(file: string): Offsets {
  try {
    const progress = tryParseJson(readFileSync(file, "utf8"));
    return v.is(PROGRESS, progress) ? progress.offsets : {};
  } catch (error) {
    if (codeOf(error) === "ENOENT") return {};
    throw error;
  }
}

/**
 * Reports the journaled runs of every project that were not forwarded before, and resolves to their number.
 * Progress is saved only after `flush` succeeds, so a run may be sent twice but is not passed over.
 */
export async function forwardJournal(options: ForwardOptions): Promise<number> {
  const { env = process.env, follow, signal } = options;
  const report = telemetryReporter(options);
  const file = join(journalDir(env), "forwarded.json");
  const reader = new JournalReader({ env }, readProgress(file));
  let count = 0;
  for await (const entries of follow ? reader.follow(signal) : [reader.read()]) {
    for (let at = 0; at < entries.length; at += SPANS_PER_FLUSH) {
      for (const entry of entries.slice(at, at + SPANS_PER_FLUSH)) report(entry);
      await options.flush();
    }
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeWhole(file, JSON.stringify({ v: 1, offsets: reader.offsets }), { mode: 0o600 });
    count += entries.length;
  }
  return count;
}
