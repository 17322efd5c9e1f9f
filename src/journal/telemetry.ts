import {
  type Attributes,
  type MeterProvider,
  metrics,
  SpanStatusCode,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";
import type { JournalEntry } from "./format.ts";

export interface TelemetryOptions {
  /** Default: the global provider. */
  tracerProvider?: TracerProvider;
  /** Default: the global provider. Register it first, as the metrics API does not bind late. */
  meterProvider?: MeterProvider;
  /** Also send the masked subject, reason, failure and output of each run. Default: false. */
  content?: boolean;
}

const BUCKETS_IN_SECONDS: number[] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** Only what has few values, as each combination is a time series. */
function seriesOf(entry: JournalEntry): Attributes {
  return {
    "hookrail.hook.name": entry.name,
    "hookrail.hook.type": entry.type,
    "hookrail.event": entry.event,
    "hookrail.dialect": entry.dialect,
    "hookrail.scope": entry.scope,
    "hookrail.decision": entry.decision,
    ...(entry.outcome !== "ok" && { "error.type": entry.outcome }),
  };
}

function detailsOf(entry: JournalEntry): Attributes {
  return {
    "hookrail.hook.fingerprint": entry.fingerprint,
    "hookrail.project": entry.project,
    "session.id": entry.session,
    "gen_ai.tool.name": entry.tool,
    "process.exit.code": entry.exitCode,
  };
}

function contentOf(entry: JournalEntry): Attributes {
  return {
    "hookrail.subject": entry.subject,
    "hookrail.reason": entry.reason,
    "hookrail.failure": entry.failure,
    "hookrail.stdout": entry.stdout,
    "hookrail.stderr": entry.stderr,
  };
}

/** Gives a function that reports a run as one span and one point of each metric. */
export function telemetryReporter(options: TelemetryOptions): (entry: JournalEntry) => void {
  const tracer = (options.tracerProvider ?? trace).getTracer("hookrail");
  const meter = (options.meterProvider ?? metrics).getMeter("hookrail");
  const runs = meter.createCounter("hookrail.hook.runs", { unit: "{run}", description: "Runs of hooks." });
  const duration = meter.createHistogram("hookrail.hook.duration", {
    unit: "s",
    description: "How long hooks took to answer.",
    advice: { explicitBucketBoundaries: BUCKETS_IN_SECONDS },
  });
  return (entry) => {
    const series = seriesOf(entry);
    const startTime = Date.parse(entry.time);
    const attributes = { ...series, ...detailsOf(entry), ...(options.content && contentOf(entry)) };
    const span = tracer.startSpan(`hook ${entry.event}`, { startTime, attributes });
    // A deny is the hook doing its job. Only a failure is an error.
    if (entry.outcome !== "ok") span.setStatus({ code: SpanStatusCode.ERROR, message: entry.outcome });
    span.end(startTime + entry.ms);
    runs.add(1, series);
    duration.record(entry.ms / 1000, series);
  };
}
