// One event for a host that keeps no process of ours between events.
import { checkEvent } from "../core/check-event.ts";
import { messageOf } from "../core/errors.ts";
import type { EventFields, EventName } from "../core/events.ts";
import type { Entry } from "../core/hook.ts";
import { asText } from "../core/json.ts";
import type { Verdict } from "../core/verdict.ts";
import type { FireOptions, Hooks, LoadOptions } from "../engine/api.ts";
import type { Runtime } from "../engine/runtime.ts";
import { createEngine } from "../load.ts";
import { type DetachedJob, detach } from "./detach.ts";
import { retainRemovedHooks } from "./retention.ts";
import { SessionLog } from "./session-log.ts";

export { createRuntime, type Runtime } from "../engine/runtime.ts";

export interface FireOnceRequest extends FireOptions {
  event: EventName;
  fields: unknown;
  options: LoadOptions;
  /** Keeps standbys and background hooks between calls. Without it, background hooks detach and all else is closed. */
  runtime?: Runtime;
  ignoreTrustOverrides?: boolean;
  keep?: (entry: Entry) => boolean;
}

/** Loads the hooks afresh and fires. Calls that pass the same `session_id` share session state. */
export async function fireOnce(request: FireOnceRequest): Promise<{ verdict: Verdict; hooks: Hooks }> {
  const { event, fields, options, runtime, signal, deadline, ignoreTrustOverrides, keep } = request;
  checkEvent(event, fields);
  const engine = createEngine({ standbys: false, ...options, ignoreTrustOverrides, keep }, runtime);
  const { projectDir, dialects, env } = engine;
  const id = asText(fields.session_id);
  const log = id === undefined ? undefined : new SessionLog(env, projectDir, id);
  if (log) retainRemovedHooks(engine.catalog, log);
  const session = engine.resumeSession({ id }, log?.state);

  let job: DetachedJob | undefined;
  if (!runtime) {
    session.runner.handOver = ({ hook }, firing) => {
      job ??= {
        projectDir,
        dialects,
        env: { ...env },
        ignoreTrustOverrides,
        logged: log !== undefined,
        event,
        fields: firing.fields,
        hooks: [],
      };
      job.hooks.push(hook);
    };
  }
  try {
    const deciding = session.fire(event, fields as EventFields, { signal, deadline });
    // Background hooks have been handed over by now, and start beside the others.
    const detaching = job && detach(job).catch(messageOf);
    const verdict = await deciding;
    const warn = (code: string, message: string): void => void verdict.warnings.push({ code, message });
    const obstacle = await detaching;
    if (obstacle) warn("not-started", `Background hooks could not start: ${obstacle}.`);
    if (log?.trouble)
      warn(
        "session-state",
        `This session's state cannot be kept, so "once", budgets and the retry cap start afresh with each call: ${log.trouble}.`,
      );
    return { verdict, hooks: engine };
  } finally {
    if (!runtime) await engine.runtime.close();
  }
}
