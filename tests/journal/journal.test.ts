import { execFile } from "node:child_process";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { openJournal } from "../../src/journal/index.ts";
import { JournalReader, readJournal } from "../../src/journal/read.ts";
import { SEGMENT_BYTES, SEGMENTS_IN_ALL, SEGMENTS_PER_PROJECT } from "../../src/journal/segments.ts";
import { statisticsOf } from "../../src/journal/statistics.ts";
import { ROOT, type Scratch, scratch } from "../support/scratch.ts";
import { journalFiles, runRecord } from "./support.ts";

const TOKEN = `ghp_${"z".repeat(36)}`;

async function record(t: Scratch, runs: object[], env = {}) {
  const journal = openJournal({ ...t.env, ...env });
  for (const run of runs) journal.record(runRecord(t.project, run));
  await journal.close();
}

const read = (t: Scratch) => readJournal({ env: t.env, projectDir: t.project });
const names = (entries: { name: string }[]) => entries.map(({ name }) => name);

/** A real host process, with `journal` and a sample `run` in scope. */
function host(t: Scratch, body: string, limits = "") {
  const script = `
    import { openJournal } from ${JSON.stringify(join(ROOT, "dist/lib/journal/index.js"))};
    const journal = openJournal(process.env);
    const run = ${JSON.stringify(runRecord(t.project))};
    ${body}`;
  return promisify(execFile)("sh", ["-c", `${limits} exec node --input-type=module -e "$1"`, "sh", script], {
    env: t.env,
  });
}

describe("writing", () => {
  test("nothing is written until there is a record, and nothing during record()", async () => {
    const t = scratch();
    await openJournal(t.env).close();
    expect(read(t)).toEqual([]);
    openJournal(t.env).record(runRecord(t.project));
    expect(t.exists("~/.hookrail")).toBe(false);
    await vi.waitFor(() => expect(journalFiles(t.home)).toHaveLength(1), 20_000);
  });

  test("an entry is versioned, for its owner alone, and kept apart by project", async () => {
    const t = scratch();
    await record(t, [{ stderr: "no", answer: { decision: "deny", reason: "why" } }, { projectDir: t.home }]);
    expect(read(t)).toMatchObject([
      { v: 1, name: "guard", tool: "run_shell_command", subject: "ls", decision: "deny", reason: "why", exitCode: 0 },
    ]);
    expect(readJournal({ env: t.env })).toHaveLength(2);
    expect(journalFiles(t.home).map(({ mode }) => mode & 0o777)).toEqual([0o600, 0o600]);
    for (const dir of ["~/.hookrail", "~/.hookrail/journal"]) expect(statSync(t.path(dir)).mode & 0o777).toBe(0o700);
  });

  test.each([
    ["runs out of work", ""],
    ["calls process.exit", "process.exit(0)"],
    ["throws", "throw new Error('crash')"],
  ])("a host that %s without close() loses nothing", async (_how, ending) => {
    const t = scratch();
    await host(t, `journal.record(run); ${ending}`).catch(() => {});
    expect(read(t)).toHaveLength(1);
  });

  test("a queued record holds nothing that keeps the host alive", async () => {
    const { stdout } = await host(scratch(), "journal.record(run); console.log(process.getActiveResourcesInfo());");
    expect(stdout).not.toMatch(/Timeout|Immediate/);
  });

  test("concurrent writers lose nothing, though they start new files meanwhile", async () => {
    const t = scratch();
    const body = `for (let i = 0; i < 300; i++) {
      journal.record({ ...run, sessionId: process.pid + "-" + i, outcome: { ...run.outcome, stdout: "字 ".repeat(300) } });
      await journal.close();
    }`;
    await Promise.all([1, 2, 3, 4].map(() => host(t, body)));
    expect(journalFiles(t.home).length).toBeGreaterThan(2);
    expect(new Set(read(t).map(({ session }) => session)).size).toBe(1200);
  });

  test("a writer that was killed at any byte costs only its own line", async () => {
    const t = scratch();
    await record(t, [{ name: "守卫" }]);
    const [{ path }] = journalFiles(t.home);
    const whole = readFileSync(path);
    for (let cut = 1; cut < whole.length - 1; cut++) {
      appendFileSync(path, whole.subarray(0, cut));
      await record(t, [{ name: "after" }]);
    }
    expect(names(read(t))).toEqual(["守卫", ...Array(whole.length - 2).fill("after")]);
  });

  test("lines of another version or shape are passed over", async () => {
    const t = scratch();
    await record(t, [{}]);
    const [entry] = read(t);
    const odd = [{ ...entry, v: 2 }, { ...entry, time: "soon" }, { ...entry, name: 3 }, null];
    appendFileSync(journalFiles(t.home)[0].path, odd.map((line) => `${JSON.stringify(line)}\n`).join(""));
    expect(read(t)).toEqual([entry]);
  });

  test("a state folder that cannot be made is no error", async () => {
    const t = scratch();
    t.write("~/.hookrail", "a file");
    await record(t, [{}]);
    expect(read(t)).toEqual([]);
  });

  test("a write that runs out of room is no error, and writing resumes afterwards", async () => {
    const t = scratch();
    const body = "journal.record({ ...run, outcome: { ...run.outcome, stdout: 'word '.repeat(400) } });";
    expect(await host(t, `${body} await journal.close(); ${body}`, "ulimit -f 1;")).toEqual({ stdout: "", stderr: "" });
    expect(journalFiles(t.home)[0].size).toBeGreaterThan(0);
    await record(t, [{ name: "kept" }]);
    expect(names(read(t))).toEqual(["kept"]);
  });
});

describe("bounds", () => {
  test("a project keeps its newest runs, within its share", async () => {
    const t = scratch();
    await record(
      t,
      Array.from({ length: 3000 }, (_, i) => ({ name: `${i}`, startedAt: i, stdout: "word ".repeat(400) })),
    );
    const files = journalFiles(t.home);
    expect(files).toHaveLength(SEGMENTS_PER_PROJECT);
    expect(Math.max(...files.map(({ size }) => size))).toBeLessThanOrEqual(SEGMENT_BYTES);
    const kept = names(read(t));
    expect(kept).toEqual(kept.map((_, at) => `${3000 - kept.length + at}`));
  });

  test("all projects together are bounded, and the longest idle goes first", async () => {
    const t = scratch();
    await record(t, [{}]);
    await new Promise((resolve) => setTimeout(resolve, 20));
    await record(
      t,
      Array.from({ length: SEGMENTS_IN_ALL }, (_, i) => ({ projectDir: join(t.root, `${i}`) })),
    );
    expect(journalFiles(t.home)).toHaveLength(SEGMENTS_IN_ALL);
    expect(read(t)).toEqual([]);
  });

  test("long output keeps its start and its end", async () => {
    const t = scratch();
    await record(
      t,
      [5000, 1_000_000].map((count) => ({ stderr: `first ${"😀 ".repeat(count)} last` })),
    );
    for (const { stderr = "" } of read(t)) {
      expect(stderr).toMatch(/^first .* \[…\] .* last$/u);
      expect(stderr).not.toMatch(/\p{Surrogate}/u);
      expect(stderr.length).toBeLessThan(2010);
    }
  });
});

describe("secrets", () => {
  test("tokens, and the values of the host's and the hook's secret variables, never reach the disk", async () => {
    const t = scratch();
    const leak = `${TOKEN} host-value-123 hook-value-456`;
    const run = {
      name: `curl ${leak}`,
      stdout: leak,
      stderr: leak,
      env: { OWN_PASSWORD: "hook-value-456" },
      payload: { tool_name: "shell", tool_input: { command: leak } },
      answer: { decision: "deny", reason: leak, failure: { kind: "error", message: leak } },
    };
    await record(t, [run], { CHAT_TOKEN: "host-value-123" });
    expect(readFileSync(journalFiles(t.home)[0].path, "utf8")).not.toMatch(/zzzz|host-value|hook-value/);
    expect(read(t)[0].name).toMatch(/^curl /);
  });

  test("no cut leaves part of a secret, wherever it falls", async () => {
    const t = scratch();
    const padding = fc.oneof(fc.integer({ min: 950, max: 1010 }), fc.integer({ min: 32_700, max: 32_800 }));
    const texts = fc.sample(fc.tuple(padding, padding, fc.constantFrom(1, 40, 3000)), { seed: 6, numRuns: 150 });
    await record(
      t,
      texts.map(([a, b, n]) => ({ stdout: `${" ".repeat(a)}${`${TOKEN} `.repeat(n)}${" ".repeat(b)}` })),
    );
    await record(t, [{ stdout: `ghp_${"z".repeat(200)} `.repeat(1000) }]);
    expect(read(t)).toHaveLength(151);
    for (const { stdout } of read(t)) expect(stdout).not.toMatch(/zz/);
  });
});

describe("reading", () => {
  test("a reader gets each run once, across new files, and waits for the rest of a line", async () => {
    const t = scratch();
    const reader = new JournalReader({ env: t.env, projectDir: t.project });
    await record(t, [{ name: "one" }]);
    expect(names(reader.read())).toEqual(["one"]);
    const [{ path }] = journalFiles(t.home);
    const line = readFileSync(path);
    appendFileSync(path, line.subarray(0, 50));
    expect(reader.read()).toEqual([]);
    appendFileSync(path, line.subarray(50));
    expect(names(reader.read())).toEqual(["one"]);
    await record(t, Array(500).fill({ stdout: "word ".repeat(400) }));
    expect(reader.read()).toHaveLength(500);
    expect(reader.read()).toEqual([]);
  });

  test("statistics count blocks and failures, and take percentiles by nearest rank", () => {
    const entries: any = Array.from({ length: 100 }, (_, i) => ({
      ms: 100 - i,
      decision: ["deny", "ask", "allow"][i] ?? "continue",
      outcome: i === 50 ? "timeout" : "ok",
    }));
    expect(statisticsOf(entries)).toEqual({ runs: 100, blocked: 2, failed: 1, p50Ms: 50, p95Ms: 95 });
    expect(statisticsOf(entries.slice(0, 1))).toMatchObject({ p50Ms: 100, p95Ms: 100 });
  });
});

test("an answer that JSON cannot hold costs no record", async () => {
  const t = scratch();
  await record(t, [{ name: "odd", outcome: { kind: "returned", value: { count: 1n } } }, { name: "next" }]);
  expect(read(t)).toMatchObject([{ name: "odd", stdout: "{ count: 1n }" }, { name: "next" }]);
});
