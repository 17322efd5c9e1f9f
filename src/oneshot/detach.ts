// Hands background hooks to a process of their own, so that the call that fired them can end.
import type { EventName } from "../core/events.ts";
import type { DialectName, Hook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import { type Environment, runtimeFile } from "../core/places.ts";

export interface DetachedJob {
  projectDir: string;
  dialects: readonly DialectName[];
  env: Environment;
  ignoreTrustOverrides?: boolean;
  /** Whether the session's state is kept on disk. */
  logged: boolean;
  event: EventName;
  fields: JsonObject & { session_id: string };
  hooks: Hook[];
}

/** Resolves once the job has been passed on. */
export async function detach(job: DetachedJob): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [runtimeFile("background.cjs")], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  child.unref();
  await new Promise<void>((resolve, reject) => {
    child.on("error", reject);
    child.stdin.on("error", reject).end(JSON.stringify(job), resolve);
  });
}
