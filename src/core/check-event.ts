// The edge at which a host's event is checked. This runs on every firing, so it allocates nothing when all is well.
import { UsageError } from "./errors.ts";
import { COMMON_FIELDS, EVENT_NAMES, type EventName, isEventName, rowOf } from "./events.ts";
import type { Field, FieldKind } from "./fields.ts";
import { isObject, type JsonObject } from "./json.ts";
import { didYouMean } from "./suggest.ts";
import { excerpt } from "./text.ts";

interface Check extends Field {
  key: string;
}

const KIND_WORDS: Readonly<Record<FieldKind, string>> = {
  string: "a string",
  boolean: "true or false",
  number: "a number",
  object: "an object",
  array: "a list",
  any: "a JSON value",
};

const CHECKS: ReadonlyMap<string, ReadonlyMap<string, Check>> = new Map(
  EVENT_NAMES.map((event) => {
    const fields: [string, Field][] = Object.entries({ ...COMMON_FIELDS, ...rowOf(event).fields });
    return [event, new Map(fields.map(([key, field]) => [key, { key, ...field }]))];
  }),
);
const REQUIRED: ReadonlyMap<string, readonly Check[]> = new Map(
  [...CHECKS].map(([event, checks]) => [event, [...checks.values()].filter(({ required }) => required)]),
);

const VENDOR_NAMES: Readonly<Record<string, EventName>> = {
  PreToolUse: "BeforeTool",
  BeforeToolCall: "BeforeTool",
  PostToolUse: "AfterTool",
  AfterToolCall: "AfterTool",
  PostToolUseFailure: "AfterToolFailure",
  UserPromptSubmit: "BeforeAgent",
  BeforeTurn: "BeforeAgent",
  Stop: "AfterAgent",
  AfterTurn: "AfterAgent",
  PreCompact: "PreCompress",
  PostCompact: "PostCompress",
};

export function parseEventName(name: string): EventName {
  if (isEventName(name)) return name;
  const hint = Object.hasOwn(VENDOR_NAMES, name)
    ? ` Our name for it is "${VENDOR_NAMES[name]}".`
    : didYouMean(String(name), EVENT_NAMES);
  throw new UsageError(
    `"${excerpt(String(name), 80)}" is not an event.${hint || ` The events are ${EVENT_NAMES.join(", ")}.`}`,
  );
}

function isKind(value: unknown, kind: FieldKind): boolean {
  if (kind === "object") return isObject(value);
  return kind === "array" ? Array.isArray(value) : kind === "any" || typeof value === kind;
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  return Array.isArray(value) ? "a list" : isObject(value) ? "an object" : `a ${typeof value}`;
}

function missingField(event: string, fields: JsonObject, { key, kind }: Check): UsageError {
  const required = REQUIRED.get(event)?.map((check) => check.key) ?? [];
  const typo = Object.keys(fields).find((given) => !CHECKS.get(event)?.has(given) && didYouMean(given, [key]));
  return new UsageError(
    `${event} needs the field "${key}" (${KIND_WORDS[kind]})${typo ? `, but got "${typo}"` : ""}. Its required fields are ${required.join(", ")}.`,
  );
}

function wrongKind(owner: string, key: string, { kind }: Field, value: unknown): UsageError {
  return new UsageError(`The field "${key}" of ${owner} must be ${KIND_WORDS[kind]}, not ${describe(value)}.`);
}

/** The fields that a session adds to each of its events. A wrong one would make every hook fail. */
export function checkSessionFields(fields: JsonObject): void {
  for (const key in fields) {
    const [field, value] = [(COMMON_FIELDS as Record<string, Field>)[key], fields[key]];
    if (field?.kind && value != null && !isKind(value, field.kind)) throw wrongKind("the session", key, field, value);
  }
}

export function checkEvent(event: string, fields: unknown): asserts fields is JsonObject {
  const checks = CHECKS.get(event) ?? CHECKS.get(parseEventName(event));
  if (!isObject(fields)) throw new UsageError(`The fields of ${event} must be an object, not ${describe(fields)}.`);
  let required = 0;
  for (const key in fields) {
    const check = checks?.get(key);
    const value = fields[key];
    // Many languages write null for a field that they leave out.
    if (check === undefined || value === undefined || (value === null && !check.required)) continue;
    if (!isKind(value, check.kind)) throw wrongKind(event, key, check, value);
    if (check.required) required++;
  }
  const wanted = REQUIRED.get(event) ?? [];
  const absent =
    required === wanted.length
      ? undefined
      : wanted.find(({ key }) => !Object.hasOwn(fields, key) || fields[key] === undefined);
  if (absent) throw missingField(event, fields, absent);
  if (event === "PostToolBatch") for (const call of fields.tool_calls as unknown[]) checkBatchCall(call);
}

function checkBatchCall(call: unknown): void {
  if (isObject(call) && typeof call.tool_name === "string" && isObject(call.tool_input)) return;
  throw new UsageError(
    'Each of the "tool_calls" of PostToolBatch needs a "tool_name" (a string) and a "tool_input" (an object).',
  );
}
