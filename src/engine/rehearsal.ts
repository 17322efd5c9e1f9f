// Code that has hardly run is slow, and at an agent's pace it stays so for hundreds of events. So a process takes one guard's
// path a number of times while it is idle, with a handler that runs nothing and a session that nobody sees.
import { setTimeout as sleep } from "node:timers/promises";
import type { Hook } from "../core/hook.ts";
import type { Outcome } from "../core/outcome.ts";
import type { Handler } from "../handlers/handler.ts";
import { BackgroundQueue } from "./background.ts";
import { dispatch } from "./dispatch.ts";
import { candidateFor } from "./hook-index.ts";
import { recordOf } from "./result.ts";
import { Runner } from "./runner.ts";
import type { EngineSession } from "./session.ts";

const ROUNDS: number = 300;
const ROUNDS_BETWEEN_PAUSES: number = 10;
const LONGEST_MS: number = 200;

let rehearsed: boolean = false;

function cannedOutcome({ handler }: Hook, denies: boolean): Outcome {
  const value = denies ? { decision: "deny", reason: "A rehearsal." } : undefined;
  if (handler.type === "module") return { kind: "returned", value };
  const text = JSON.stringify(value ?? {});
  return handler.type === "http"
    ? { kind: "replied", body: text, json: true }
    : { kind: "exited", code: 0, stdout: text, stderr: "" };
}

export async function rehearse(session: EngineSession, guard: Hook): Promise<void> {
  if (rehearsed) return;
  rehearsed = true;
  const { catalog, runtime } = session.hooks;
  let round = 0;
  const handler: Handler = { run: async () => cannedOutcome(guard, round % 2 === 0), close: async () => {} };
  const runner = new Runner({ handler: async () => handler, background: new BackgroundQueue() }, recordOf);
  const configured = [candidateFor(guard, guard.event)];
  for (
    const began = performance.now();
    round < ROUNDS && !runtime.closed && performance.now() - began < LONGEST_MS;
    round++
  ) {
    if (round % ROUNDS_BETWEEN_PAUSES === 0) await sleep(1, undefined, { ref: false });
    const given = { tool_name: "run_shell_command", tool_input: { command: "ls" } };
    await dispatch({
      catalog,
      runner,
      firing: session.firingOf(guard.event, given),
      given,
      configured,
      functions: [],
      signal: undefined,
    });
  }
}
