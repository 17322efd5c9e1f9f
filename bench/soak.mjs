// Load, leaks and a killed host. Linux only. `npm run soak -- <words>` runs the checks whose names hold one of them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inputsWith } from "./lib/measure.mjs";
import { guards, makePlace } from "./lib/place.mjs";
import { childrenOf, isAlive, megabytesOf, openDescriptors } from "./lib/processes.mjs";

const [PASSING, DENIED] = inputsWith();
const LIBRARY = new URL("../dist/lib/index.js", import.meta.url).href;

async function until(holds, limitMs, what) {
  const start = Date.now();
  while (!holds()) {
    assert(Date.now() - start < limitMs, `${what} after ${limitMs} ms`);
    await sleep(20);
  }
  return Date.now() - start;
}

async function flood(place) {
  const hooks = [{ type: "command", command: "node guards/guard.cjs", timeout: 2000 }];
  const { session } = await place.library([{ hooks }]);
  const start = Date.now();
  const verdicts = await Promise.all(Array.from({ length: 200 }, () => session.fire("BeforeTool", DENIED.fields)));
  assert.equal(verdicts.filter(({ decision }) => decision !== "deny").length, 0, "denies were lost");
  return `200 denies in ${Date.now() - start} ms`;
}

async function usage() {
  await sleep(1000);
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  const [heap, resident] = [heapUsed + external, rss].map((bytes) => Math.round(bytes / 1e5) / 10);
  return { heap, resident, descriptors: openDescriptors(), children: childrenOf(process.pid).length };
}

/** Every event runs a function hook, one in ten a shell hook, and one in a hundred a Node guard. Sessions come and go. */
async function leaks(place) {
  const hook = (matcher, command) => ({ matcher, hooks: [{ type: "command", command }] });
  const groups = [hook("^quick$", "! grep -q 'rm -rf' || exit 2"), hook("^slow$", "node guards/guard.cjs")];
  const { hooks } = await place.library(groups);
  async function fireMany(count) {
    for (let done = 0; done < count; done += 1000) {
      const session = hooks.openSession({ id: `session-${(done / 1000) % 4}` });
      session.on("BeforeTool", () => undefined);
      for (let n = 0; n < 1000; n++) {
        const tool_name = n % 100 === 0 ? "slow" : n % 10 === 0 ? "quick" : "other";
        const { decision } = await session.fire("BeforeTool", { ...DENIED.fields, tool_name });
        assert.equal(decision, tool_name === "other" ? "continue" : "deny");
      }
    }
    return usage();
  }
  const [early, late] = [await fireMany(10_000), await fireMany(90_000)];
  const report = Object.keys(early).map((name) => `${name} ${early[name]} → ${late[name]}`);
  assert(late.heap < early.heap + 5 && late.resident < early.resident + 50, report.join(", "));
  assert(late.descriptors <= early.descriptors + 5 && late.children <= early.children + 1, report.join(", "));
  return `from the 10,000th to the last (memory in MB): ${report.join(", ")}`;
}

async function idleStandbys(place) {
  const { fire } = await place.library(
    guards(...Array.from({ length: 60 }, (_, n) => `node guards/packages.cjs ${n}`)),
  );
  await fire(PASSING.fields);
  await sleep(3000);
  const children = childrenOf(process.pid);
  const megabytes = Math.round(megabytesOf(children));
  assert(children.length > 5 && megabytes < 150, `${children.length} processes hold ${megabytes} MB`);
  const ms = await until(() => childrenOf(process.pid).length === 0, 150_000, "some are left");
  return `60 hooks keep ${children.length} processes in ${megabytes} MB, all gone after ${Math.round(ms / 1000) + 3} s`;
}

async function killedHost(place) {
  const stubborn = { matcher: "stubborn", hooks: [{ type: "command", command: "trap '' TERM; sleep 600 & wait" }] };
  place.configure([...guards("node guards/guard.cjs", "python3 guards/guard.py", "guards/guard.sh"), stubborn]);
  const program = `const hooks = await (await import(${JSON.stringify(LIBRARY)})).loadHooks({ dialects: "all" });
    await hooks.openSession().fire("BeforeTool", { tool_name: "stubborn", tool_input: {} });`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", program], {
    cwd: place.project,
    stdio: "inherit",
  });
  place.onEnd(() => host.kill("SIGKILL"));
  const family = () => childrenOf(host.pid).flatMap((pid) => [pid, ...childrenOf(pid)]);
  await until(() => family().length >= 6, 20_000, "the standbys have not started");
  const pids = family();
  host.kill("SIGKILL");
  await once(host, "exit");
  return `${pids.length} processes gone after ${await until(() => !pids.some(isAlive), 5000, "some are left")} ms`;
}

const CHECKS = {
  "200 events at once, 2 s timeout": flood,
  "100,000 events": leaks,
  "Host killed with SIGKILL": killedHost,
  "Idle standbys": idleStandbys,
};

const filters = process.argv.slice(2).map((word) => word.toLowerCase());
for (const [name, check] of Object.entries(CHECKS)) {
  if (filters.length > 0 && !filters.some((word) => name.toLowerCase().includes(word))) continue;
  const place = makePlace();
  try {
    console.log(`ok      ${name}: ${await check(place)}`);
  } catch (error) {
    console.log(`FAILED  ${name}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    await place.end();
  }
}
