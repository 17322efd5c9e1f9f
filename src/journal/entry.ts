import { isToolEvent, rowOf } from "../core/events.ts";
import type { Entry, Hook } from "../core/hook.ts";
import { asObject, asText } from "../core/json.ts";
import type { Environment } from "../core/places.ts";
import type { RunRecord } from "../core/run-record.ts";
import { isSecretName, maskSecrets } from "../core/secrets.ts";
import { type Mask, maskedExcerpt } from "./excerpts.ts";
import type { JournalEntry } from "./format.ts";
import { outputOf } from "./output.ts";
import { keyOf } from "./segments.ts";

const LABEL_LENGTH: number = 200;
const REASON_LENGTH: number = 500;
const OUTPUT_LENGTH: number = 2000;
const TELLING_ARGUMENTS: readonly string[] = ["command", "file_path", "path", "url", "pattern"];

/** Ties runs to an entry of a settings file. Unlike a fingerprint, it outlasts an edit to the script. */
export function hookIdOf({ file, vendorEvent, matcher, name }: Entry): string {
  return keyOf(JSON.stringify([file, vendorEvent, matcher, name]));
}

function occasionOf({ hook, payload }: RunRecord): { tool?: string; subject?: string } {
  const { target } = rowOf(hook.event);
  if (!isToolEvent(hook.event)) return { subject: target && asText(payload[target]) };
  // DotCraft spells both fields in its own ways.
  const args = asObject(payload.tool_input ?? payload.toolArgs ?? payload.arguments) ?? {};
  return {
    tool: asText(payload.tool_name ?? payload.toolName),
    subject: TELLING_ARGUMENTS.map((name) => asText(args[name])).find(Boolean),
  };
}

function entryMakerFor(hook: Hook, hostEnv: Environment): (run: RunRecord) => JournalEntry {
  const env = "env" in hook.handler ? { ...hostEnv, ...hook.handler.env } : hostEnv;
  const mask: Mask = (text) => maskSecrets(text, env);
  const cut = (text: string | undefined, length: number): string | undefined =>
    text ? maskedExcerpt(text, length, mask) : undefined;
  const hookId = hookIdOf(hook);
  const name = maskedExcerpt(hook.name, LABEL_LENGTH, mask);
  return (run) => {
    const { tool, subject } = occasionOf(run);
    const { exitCode, stdout, stderr } = outputOf(run.outcome);
    return {
      v: 1,
      time: new Date(run.startedAt).toISOString(),
      project: run.projectDir,
      session: run.sessionId.slice(0, LABEL_LENGTH),
      hookId,
      name,
      fingerprint: run.fingerprint,
      event: hook.event,
      dialect: hook.dialect,
      scope: hook.scope,
      type: hook.handler.type,
      tool: tool?.slice(0, LABEL_LENGTH),
      subject: cut(subject, LABEL_LENGTH),
      ms: Math.round(run.ms * 100) / 100,
      outcome: run.answer.failure?.kind ?? "ok",
      decision: run.answer.decision,
      exitCode,
      reason: cut(run.answer.reason, REASON_LENGTH),
      failure: cut(run.answer.failure?.message, REASON_LENGTH),
      stdout: cut(stdout, OUTPUT_LENGTH),
      stderr: cut(stderr, OUTPUT_LENGTH),
    };
  };
}

/** Turns runs into masked entries, against the environment as it is now. What runs of one hook share is worked out once. */
export function entryMaker(hostEnv: Environment): (run: RunRecord) => JournalEntry {
  const env = Object.fromEntries(Object.entries(hostEnv).filter(([name]) => isSecretName(name)));
  const makers = new Map<Hook, (run: RunRecord) => JournalEntry>();
  return (run) => {
    const make = makers.get(run.hook) ?? entryMakerFor(run.hook, env);
    makers.set(run.hook, make);
    return make(run);
  };
}
