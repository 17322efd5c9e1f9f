// One line of the journal. The writer imports only its type, and so never loads the validator.
import * as v from "valibot";
import { tryParseJson } from "../core/json.ts";

const ENTRY = v.object({
  v: v.literal(1),
  /** When the run began, in ISO 8601. */
  time: v.pipe(
    v.string(),
    v.check((time) => !Number.isNaN(Date.parse(time))),
  ),
  project: v.string(),
  session: v.string(),
  /** Stays the same when the hook's script is edited. */
  hookId: v.string(),
  name: v.string(),
  fingerprint: v.string(),
  event: v.string(),
  dialect: v.string(),
  scope: v.string(),
  type: v.string(),
  /** The tool of a tool event, as the hook's protocol names it. */
  tool: v.optional(v.string()),
  /** The command, path or URL of the call, or what else the matcher was tried on. */
  subject: v.optional(v.string()),
  ms: v.number(),
  /** `ok`, or the kind of failure. */
  outcome: v.string(),
  decision: v.string(),
  exitCode: v.optional(v.number()),
  reason: v.optional(v.string()),
  failure: v.optional(v.string()),
  stdout: v.optional(v.string()),
  stderr: v.optional(v.string()),
});

export type JournalEntry = v.InferOutput<typeof ENTRY>;

/** Undefined for a torn line, and for one of another version. */
export function parseEntry(line: string): JournalEntry | undefined {
  if (line === "") return undefined;
  const value = tryParseJson(line);
  return v.is(ENTRY, value) ? value : undefined;
}
