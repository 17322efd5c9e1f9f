// Sends this user's journaled hook runs to the collector that OTEL_EXPORTER_OTLP_ENDPOINT names.
// Run it from a timer, or as a service with --follow. It exits 1 if the collector does not take them.
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { forwardJournal } from "hookrail/otel";

const tracerProvider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
const meterProvider = new MeterProvider({
  readers: [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter() })],
});

const stop = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());

const count = await forwardJournal({
  tracerProvider,
  meterProvider,
  flush: () => tracerProvider.forceFlush(),
  follow: process.argv.includes("--follow"),
  signal: stop.signal,
});
await Promise.all([tracerProvider.shutdown(), meterProvider.shutdown()]);
console.log(`Runs forwarded: ${count}`);
