import { appendFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import * as v from "valibot";
import type { HookEvent } from "../../../core/answer.ts";
import { EVENT_NAMES } from "../../../core/events.ts";
import { expandHome } from "../../../core/home-path.ts";
import type { JsonObject } from "../../../core/json.ts";
import { stateDir } from "../../../core/places.ts";
import { maskSecrets } from "../../../core/secrets.ts";
import { isFailedResponse } from "../../../core/tool-response.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { checkOptions, foldersOf, mapStrings } from "./shared.ts";

export interface AuditLogOptions {
  /** Gets one file for each day. Relative to the project, or starting with `~/`. Default: `audit` in hookrail's state folder. */
  dir?: string;
  /** Longer strings are cut to this many characters. Default: 2000. */
  maxLength?: number;
}

const OPTIONS: v.GenericSchema<unknown, AuditLogOptions> = v.strictObject({
  dir: v.optional(v.string()),
  maxLength: v.optional(v.pipe(v.number(), v.minValue(1))),
});
const LOGGED_FIELDS: readonly string[] = [
  "agent_type",
  "source",
  "prompt",
  "tool_name",
  "tool_use_id",
  "tool_input",
  "file_path",
  "reason",
  "error",
  "duration_ms",
];

/** Appends a line of JSON for each event that it is listed under, with secrets masked. */
export function auditLog(options: AuditLogOptions = {}): HookHandlers {
  const { dir, maxLength = 2000 } = checkOptions("auditLog", OPTIONS, options);
  // Masked first, so that no secret is cut into a piece that goes unrecognised.
  const loggable = (text: string): string => {
    const masked = maskSecrets(text, process.env);
    return masked.length > maxLength ? `${masked.slice(0, maxLength)}…` : masked;
  };

  function log(event: HookEvent): void {
    const { projectDir, home } = foldersOf(event.cwd);
    const fields: JsonObject = event;
    const time = new Date().toISOString();
    const details = Object.fromEntries(LOGGED_FIELDS.map((key) => [key, mapStrings(fields[key], loggable)]));
    const failed = event.hook_event_name === "AfterTool" ? isFailedResponse(event.tool_response) : undefined;
    const line = {
      v: 1,
      time,
      event: event.hook_event_name,
      project: projectDir,
      session: event.session_id,
      ...details,
      failed,
    };
    const folder =
      dir === undefined ? join(stateDir(process.env), "audit") : resolve(projectDir, expandHome(dir, home));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    appendFileSync(join(folder, `${time.slice(0, 10)}.jsonl`), `${JSON.stringify(line)}\n`, { mode: 0o600 });
  }

  return Object.fromEntries(EVENT_NAMES.map((event) => [event, log]));
}
