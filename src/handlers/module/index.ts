import { messageOf } from "../../core/errors.ts";
import type { Hook, ModuleSpec } from "../../core/hook.ts";
import { canonicalJson } from "../../core/json.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { homeDir } from "../../core/places.ts";
import { modulePath } from "../../shell/module-path.ts";
import { aborted } from "../deadline.ts";
import type { Handler, HandlerCall, HandlerOptions, Launch } from "../handler.ts";
import { type Demand, POOL_LIMITS, Pool, type PoolLimits, type Seat } from "./pool.ts";
import { Queue } from "./queue.ts";
import { missingModule, stampOf } from "./stamp.ts";
import type { WorkerSpec } from "./worker-process.ts";

type ModuleDemand = Demand & { path: string };

function pathOf({ hook, projectDir, env }: Launch<ModuleSpec>): string {
  // "~" is the user's home, which is where trust looked, even if the hook sets one of its own.
  const setsHome = "HOME" in hook.handler.env || "USERPROFILE" in hook.handler.env;
  return modulePath(hook.handler.path, hook, projectDir, homeDir(setsHome ? process.env : env));
}

/** Hooks share a worker across events and sessions, but not if they are granted different variables. */
function demandOf(launch: Launch<ModuleSpec>): ModuleDemand {
  const { hook, projectDir, fingerprint } = launch;
  const path = pathOf(launch);
  const key = canonicalJson([path, projectDir, hook.scope, hook.allowedEnvVars, hook.handler.env, hook.paths]);
  return { key, hookId: `${hook.file}:${hook.line}:${hook.column}`, fingerprint, path };
}

/** Undefined if the file is missing. */
function specOf({ hook, projectDir, env }: Launch<ModuleSpec>, path: string): WorkerSpec | undefined {
  const stamp = stampOf(path);
  if (stamp === undefined) return undefined;
  return { path, trustedStamp: hook.fromProject ? stamp : undefined, cwd: projectDir, env };
}

export function createHandler(options: HandlerOptions, limits: PoolLimits = POOL_LIMITS): Handler<ModuleSpec> {
  const pool = new Pool(limits);
  const queue = new Queue();
  const demands = new WeakMap<Hook, ModuleDemand>();
  let closed = false;

  function cachedDemand(launch: Launch<ModuleSpec>): ModuleDemand {
    const known = demands.get(launch.hook);
    if (known?.fingerprint === launch.fingerprint) return known;
    const demand = demandOf(launch);
    demands.set(launch.hook, demand);
    return demand;
  }

  async function runIn(seat: Seat, call: HandlerCall<ModuleSpec>): Promise<Outcome> {
    const { hook, json, env, signal } = call;
    const outcome = await seat.worker.run({ event: hook.event, json, env, timeoutMs: hook.timeoutMs, signal });
    pool.giveBack(seat);
    queue.advance();
    return outcome;
  }

  async function waitAndRun(call: HandlerCall<ModuleSpec>, demand: ModuleDemand): Promise<Outcome> {
    if (closed || call.signal?.aborted) return aborted();
    const spec = specOf(call, demand.path);
    if (!spec) return missingModule(demand.path);
    const since = performance.now();
    try {
      const seat = await queue.wait(demand.key, () => pool.takeIdle(demand) ?? pool.takeNew(demand, spec), call.signal);
      const queuedMs = performance.now() - since;
      return { ...(seat && !closed ? await runIn(seat, call) : aborted()), queuedMs };
    } catch (error) {
      return failed("not-started", `could not start: ${messageOf(error)}`);
    }
  }

  return {
    async run(call) {
      const demand = cachedDemand(call);
      const seat = queue.has(demand.key) ? undefined : pool.takeIdle(demand);
      if (!seat) return waitAndRun(call, demand);
      const outcome = await runIn(seat, call);
      return seat.worker.missedCall ? waitAndRun(call, demand) : outcome;
    },

    expect(hook) {
      const demand = demands.get(hook);
      if (demand) pool.rouse(demand.key);
    },

    prepare(launch) {
      const demand = cachedDemand(launch);
      if (!options.standbys || closed || pool.full || pool.has(demand.key)) return;
      const spec = specOf(launch, demand.path);
      try {
        const seat = spec && pool.takeNew(demand, spec);
        if (seat) pool.giveBack(seat);
      } catch {
        // The first call meets the same failure, and reports it.
      }
    },

    close() {
      closed = true;
      queue.cancelAll();
      return pool.close();
    },
  };
}
