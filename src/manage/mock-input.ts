import { randomUUID } from "node:crypto";
import { UsageError } from "../core/errors.ts";
import { COMMON_FIELDS, type EventName, isToolEvent, rowOf } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { asObject, asText, type JsonObject } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import { spellingOf, type ToolKind } from "../core/tool-table.ts";
import type { Hooks, Session } from "../engine/api.ts";
import { candidateFor, matcherOf } from "../engine/hook-index.ts";
import { mockArguments, mockEvents } from "./mock-events.ts";

export interface MockOptions {
  /** Fields that replace the mock event's. `llm_request` is merged into the mock's. */
  overrides?: JsonObject;
  /** Lends its `cwd`, permission mode and so on. Its once-flags, budget and retry counts are left alone. */
  session?: Session;
  signal?: AbortSignal;
}

/** A session for one mock firing. Its id marks the runs in the journal. */
export function openMockSession(hooks: Hooks, { overrides, session }: MockOptions): Session {
  const { session_id: _id, ...fields } = session?.fields ?? {};
  return hooks.openSession({ id: asText(overrides?.session_id) ?? `mock-${randomUUID()}`, fields });
}

/** Built-in tools, first those that take all of the given arguments. */
function toolsTaking(args: unknown, projectDir: string): string[] {
  const keys = Object.keys(asObject(args) ?? {});
  return Object.entries(mockArguments(projectDir))
    .map(([kind, known]) => ({ kind: kind as ToolKind, misses: keys.filter((key) => !(key in known)).length }))
    .sort((a, b) => a.misses - b.misses)
    .map(({ kind }) => spellingOf(kind, "gemini").name);
}

function mockCall(hooks: Hooks, overrides: JsonObject): JsonObject {
  const name = asText(overrides.tool_name) ?? toolsTaking(overrides.tool_input, hooks.projectDir)[0] ?? "";
  const kind = hooks.tools.kindOf(name);
  if (!kind) return { tool_name: name, tool_input: {} };
  const call = { name: spellingOf(kind, "gemini").name, args: mockArguments(hooks.projectDir)[kind] };
  return { tool_name: name, tool_input: hooks.tools.retarget(call, name).args };
}

/** With a misplaced or misspelt key, the hooks would judge the mock's own value, and a test could pass by accident. */
function checkOverrides(event: EventName, overrides: JsonObject): void {
  const { fields } = rowOf(event);
  const known = [...Object.keys({ ...fields, ...COMMON_FIELDS }), "hook_event_name", "timestamp"];
  const stray = Object.keys(overrides).find((key) => !known.includes(key));
  const mocked = Object.keys(fields).filter((key) => fields[key]?.required && !Object.hasOwn(overrides, key));
  if (stray === undefined || mocked.length === 0) return;
  const nested = mocked.includes("tool_input") ? ' A tool\'s arguments go in {"tool_input": {...}}.' : "";
  throw new UsageError(
    `${event} has no field "${stray}".${didYouMean(stray, known) || nested} To send it anyway, give ${mocked.join(" and ")} too.`,
  );
}

/** Realistic fields for the event. A tool's arguments suit the `tool_name` in the overrides, and the other way round. */
export function mockInput(hooks: Hooks, event: EventName, overrides: JsonObject = {}): JsonObject {
  checkOverrides(event, overrides);
  const mock: JsonObject = mockEvents(hooks.projectDir)[event];
  const request = asObject(overrides.llm_request);
  return {
    ...mock,
    ...(isToolEvent(event) && mockCall(hooks, overrides)),
    ...overrides,
    ...(request && { llm_request: { ...asObject(mock.llm_request), ...request } }),
  };
}

/** Values that the matcher may accept: each of its alternatives, with the regular expression's marks taken out. */
function wordsIn(matcher: string): string[] {
  return matcher
    .split("|", 20)
    .map((part) => part.replace(/\.[*+]/g, "example").replace(/[\\^$()]/g, ""))
    .filter((word) => /^[\w./:-]+$/.test(word));
}

/** Mock input that the hook's matcher accepts, if the usual input, a built-in tool or a word of the matcher gives one. */
export function mockInputFor(hooks: Hooks, hook: Hook, overrides: JsonObject): JsonObject {
  const { event } = hook;
  const { target } = rowOf(event);
  const usual = mockInput(hooks, event, overrides);
  if (target === undefined || target in overrides) return usual;
  const tools = isToolEvent(event) ? toolsTaking(overrides.tool_input, hooks.projectDir) : [];
  const others = [...tools, ...wordsIn(hook.matcher ?? "")].map((value) =>
    mockInput(hooks, event, { ...overrides, [target]: value }),
  );
  const matcher = matcherOf(candidateFor(hook, event));
  return [usual, ...others].find((input) => matcher.test(input, hooks.tools)) ?? usual;
}
