import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test, vi } from "vitest";
import { openJournal } from "../../src/journal/index.ts";
import { instrumentHooks } from "../../src/journal/otel.ts";
import { command, group, ROOT, type Scratch, scratch, shellCall } from "../support/scratch.ts";
import { runRecord } from "./support.ts";

const TOKEN = `ghp_${"z".repeat(36)}`;
const attributesOf = ({ attributes }: any) =>
  Object.fromEntries(attributes.map(({ key, value }: any) => [key, Object.values(value)[0]]));

/** Takes OTLP over HTTP on loopback. */
async function collector() {
  const got = { spans: [] as any[], metrics: [] as any[], status: 200, url: "" };
  const server = createServer(async (request, response) => {
    const body: any = await json(request);
    if (got.status === 200) {
      for (const { scopeSpans } of body.resourceSpans ?? []) got.spans.push(...scopeSpans.flatMap((s: any) => s.spans));
      for (const { scopeMetrics } of body.resourceMetrics ?? []) got.metrics = scopeMetrics[0].metrics;
    }
    response.writeHead(got.status, { "content-type": "application/json" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  got.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return got;
}

async function instrumented(options = {}) {
  const t = scratch();
  const guard = command(`echo "refused ${TOKEN}" >&2; exit 2`, { name: "guard" });
  t.write("~/.hookrail/settings.json", {
    hooks: {
      BeforeTool: [group("shell", guard)],
      SessionStart: [group(undefined, command("exit 1", { name: "broken" }))],
    },
  });
  const got = await collector();
  const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter({ url: `${got.url}/v1/traces` }))];
  const exporter = new OTLPMetricExporter({ url: `${got.url}/v1/metrics` });
  const tracerProvider = new BasicTracerProvider({ spanProcessors });
  const meterProvider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
  const hooks = await t.load();
  const stop = instrumentHooks(hooks, { tracerProvider, meterProvider, ...options });
  const finish = async () => {
    stop();
    await Promise.all([tracerProvider.shutdown(), meterProvider.shutdown()]);
  };
  return { got, session: hooks.openSession({ id: "s-1" }), tracerProvider, finish };
}

test("each run becomes a span and a point of each metric, without its content", async () => {
  const { got, session, finish } = await instrumented();
  await session.fire("BeforeTool", shellCall("rm -rf build"));
  await session.fire("BeforeTool", shellCall("rm -rf build"));
  await session.fire("SessionStart", { source: "startup" });
  await finish();
  expect(got.spans.map(({ name, status }) => [name, status.code])).toEqual([
    ["hook BeforeTool", 0],
    ["hook BeforeTool", 0],
    ["hook SessionStart", 2],
  ]);
  expect(attributesOf(got.spans[0])).toMatchObject({
    "hookrail.hook.name": "guard",
    "hookrail.decision": "deny",
    "gen_ai.tool.name": "run_shell_command",
    "session.id": "s-1",
  });
  expect(attributesOf(got.spans[2])).toMatchObject({ "error.type": "exit-code" });
  const lasted = Number(BigInt(got.spans[0].endTimeUnixNano) - BigInt(got.spans[0].startTimeUnixNano)) / 1e6;
  expect(lasted).toBeGreaterThan(0);
  const [runs, duration] = got.metrics;
  expect(runs).toMatchObject({ name: "hookrail.hook.runs", sum: { dataPoints: [{ asDouble: 2 }, { asDouble: 1 }] } });
  expect(duration).toMatchObject({
    name: "hookrail.hook.duration",
    histogram: { dataPoints: [{ count: 2 }, { count: 1 }] },
  });
  expect(JSON.stringify(got)).not.toMatch(/rm -rf|refused/);
});

test("content is sent on request, and masked", async () => {
  const { got, session, finish } = await instrumented({ content: true });
  await session.fire("BeforeTool", shellCall("rm -rf build"));
  await finish();
  expect(attributesOf(got.spans[0])).toMatchObject({
    "hookrail.subject": "rm -rf build",
    "hookrail.reason": expect.stringContaining("refused"),
  });
  expect(JSON.stringify(got)).not.toContain(TOKEN);
});

test("a function hook's span is a child of the span that was active at fire", async () => {
  const storage = new AsyncLocalStorage<any>();
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active: any, run: any, self: any, ...args: any[]) => storage.run(active, () => run.apply(self, args)),
    disable: () => {},
  } as any);
  onTestFinished(() => context.disable());
  const { got, session, tracerProvider, finish } = await instrumented();
  session.on("BeforeAgent", () => {});
  await tracerProvider.getTracer("host").startActiveSpan("turn", async (span) => {
    await session.fire("BeforeAgent", { prompt: "hello" });
    span.end();
  });
  await finish();
  const named = (wanted: string) => got.spans.find(({ name }) => name === wanted);
  expect(named("hook BeforeAgent").parentSpanId).toBe(named("turn").spanId);
});

function forward(t: Scratch, url: string, ...args: string[]) {
  const env = { ...t.env, OTEL_EXPORTER_OTLP_ENDPOINT: url };
  const child = spawn(process.execPath, [join(ROOT, "examples/otel/forward.mjs"), ...args], { env, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, code: once(child, "exit").then(([code]) => code) };
}

test("the forwarder sends a backlog once, and keeps it while the collector refuses", async () => {
  const t = scratch();
  const got = await collector();
  const journal = openJournal(t.env);
  for (let i = 0; i < 2500; i++) journal.record(runRecord(i % 2 ? t.project : t.home, { sessionId: `${i}` }));
  await journal.close();
  got.status = 400;
  expect(await forward(t, got.url).code).toBe(1);
  got.status = 200;
  expect(await forward(t, got.url).code).toBe(0);
  expect(await forward(t, got.url).code).toBe(0);
  expect(got.spans).toHaveLength(2500);
  expect(new Set(got.spans.map((span) => attributesOf(span)["session.id"])).size).toBe(2500);
});

test("the forwarder follows what `hookrail fire` runs", async () => {
  const t = scratch();
  t.write("~/.hookrail/settings.json", {
    hooks: { BeforeTool: [group("shell", command("exit 2", { name: "guard" }))] },
  });
  const got = await collector();
  const { child, code } = forward(t, got.url, "--follow");
  for (const count of [1, 2]) {
    await t.cli(["fire", "BeforeTool"], { stdin: JSON.stringify(shellCall("ls")) });
    await vi.waitFor(() => expect(got.spans).toHaveLength(count), 30_000);
  }
  child.kill("SIGTERM");
  expect(await code).toBe(0);
  expect(got.metrics[0].sum.dataPoints).toMatchObject([{ asDouble: 2 }]);
});
