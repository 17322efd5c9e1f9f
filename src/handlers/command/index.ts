import { codeOf, messageOf } from "../../core/errors.ts";
import { statOf } from "../../core/files.ts";
import type { CommandSpec } from "../../core/hook.ts";
import { inMib, MAX_OUTPUT_BYTES } from "../../core/limits.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import type { Finished } from "../../process/child.ts";
import { Launcher } from "../../process/launcher.ts";
import { aborted, timedOut } from "../deadline.ts";
import type { Handler, HandlerOptions } from "../handler.ts";
import { missingScript } from "./missing-script.ts";
import { type Plan, planOf } from "./plan.ts";

export function createHandler({ standbys }: HandlerOptions): Handler<CommandSpec> {
  const launcher = new Launcher(standbys);
  return {
    async run(call) {
      const { timeoutMs } = call.hook;
      try {
        const plan = planOf(call);
        const job = { stdin: call.json, timeoutMs, signal: call.signal, relaysOutput: plan.relaysOutput };
        const result = await launcher.run(plan, job);
        const { stdout, stderr, queuedMs, warm } = result;
        return { ...outcomeOf(result, plan, timeoutMs), stdout, stderr, queuedMs, warm };
      } catch (error) {
        return failed("not-started", `could not start: ${messageOf(error)}`);
      }
    },
    prepare(launch) {
      // Nobody waits for a background hook.
      if (!standbys || launch.hook.background) return;
      try {
        launcher.prepare(planOf(launch));
      } catch {
        // `run` will report it.
      }
    },
    close: () => launcher.close(),
  };
}

function outcomeOf(result: Finished, plan: Plan, timeoutMs: number): Outcome & { kind: "exited" | "failed" } {
  switch (result.kind) {
    case "exited":
      return (result.code !== 0 && asMissing(plan, result.code, result.stderr)) || result;
    case "not-started":
      return asMissing(plan, undefined, "") ?? failed("not-started", `could not start: ${whyNot(result.error, plan)}`);
    case "signalled":
      return failed("killed", `was killed by ${result.signal}`);
    case "timed-out":
      return timedOut(timeoutMs);
    case "aborted":
      return aborted();
    case "too-much-output":
      if (result.code === 2) return { ...result, kind: "exited", code: 2 };
      return failed("too-much-output", `printed more than ${inMib(MAX_OUTPUT_BYTES)}`);
  }
}

function asMissing(plan: Plan, code: number | undefined, stderr: string): (Outcome & { kind: "failed" }) | undefined {
  const script = missingScript(plan, code, stderr);
  return script === undefined
    ? undefined
    : failed("missing-script", `could not run: its script ${script} does not exist`);
}

function whyNot(error: unknown, { invocation: { program, cwd } }: Plan): string {
  if (!statOf(cwd)) return `its working directory ${cwd} does not exist`;
  if (codeOf(error) === "ENOENT") return `${program} was not found`;
  if (codeOf(error) === "EACCES") return `${program} is not executable`;
  return codeOf(error) === "E2BIG" ? "its command or environment is too long for the system" : messageOf(error);
}
