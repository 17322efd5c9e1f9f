// The process that finishes a one-shot call's background hooks, with their timeouts, journal and results.
import { json } from "node:stream/consumers";
import { createEngine } from "../load.ts";
import type { DetachedJob } from "./detach.ts";
import { SessionLog } from "./session-log.ts";

async function finish({ event, fields, hooks, logged, ...options }: DetachedJob): Promise<void> {
  const engine = createEngine({ ...options, standbys: false });
  const log = logged ? new SessionLog(engine.env, engine.projectDir, fields.session_id) : undefined;
  const session = engine.resumeSession({ id: fields.session_id }, log?.state);
  const firing = session.firingOf(event, fields);
  for (const step of hooks.flatMap((hook) => session.stepFor(hook) ?? []))
    session.runner.startInBackground(step, firing);
  await session.settled();
  await engine.close();
}

// The job comes from the same build of this program, over a pipe that only it holds.
void json(process.stdin).then((job) => finish(job as DetachedJob));
