// Parallel rewrites are applied in config order, each as its changes to what its hook saw.
import { isDeepStrictEqual } from "node:util";
import { changesBetween, withChanges } from "../core/changes.ts";
import { asObject, type JsonObject } from "../core/json.ts";
import type { Warning } from "../core/verdict.ts";
import { labelOf, shownName } from "./label.ts";
import type { Result } from "./result.ts";
import { MASKED_FIELDS } from "./schedule.ts";

interface Merging {
  /** Who last set each key. */
  writers: Map<string, { result: Result; value: unknown }>;
  warnings: Warning[];
}

/** Two hooks conflict only if neither saw the other's change. */
function noteWriter(name: string, value: unknown, result: Result, merging: Merging): void {
  const earlier = merging.writers.get(name);
  if (earlier?.result.firing === result.firing && !isDeepStrictEqual(earlier.value, value)) {
    const message = `${labelOf(earlier.result.step.hook)} and the later "${shownName(result.step.hook)}" set ${name} differently. The later one counts.`;
    merging.warnings.push({ code: "conflict", message });
  }
  merging.writers.set(name, { result, value });
}

function applyChanges(
  path: string,
  values: { current: unknown; seen: unknown; rewritten: unknown },
  result: Result,
  merging: Merging,
): JsonObject {
  const [current, seen] = [asObject(values.current) ?? {}, asObject(values.seen) ?? {}];
  const changes = new Map(changesBetween(seen, asObject(values.rewritten) ?? {}));
  for (const [key, value] of changes) {
    const name = `${path}.${key}`;
    if (name === "llm_request.config") {
      changes.set(
        key,
        applyChanges(name, { current: current[key], seen: seen[key], rewritten: value }, result, merging),
      );
      continue;
    }
    noteWriter(name, value, result, merging);
  }
  return withChanges(current, changes);
}

/** The host's fields with every rewrite applied. Conflicts are added to `warnings`. */
export function mergeRewrites(given: JsonObject, results: readonly Result[], warnings: Warning[]): JsonObject {
  const merging: Merging = { writers: new Map(), warnings };
  const input = { ...given };
  for (const result of results) {
    for (const [field, rewritten] of Object.entries(result.answer.rewrites ?? {})) {
      const values = { current: input[field], seen: result.firing.fields[field], rewritten };
      const whole = MASKED_FIELDS.includes(field);
      if (whole) noteWriter(field, rewritten, result, merging);
      input[field] = whole ? rewritten : applyChanges(field, values, result, merging);
    }
  }
  return input;
}

/** An approval is for the call as its hook left it. */
export function stillApproves({ answer, firing }: Result, input: JsonObject): boolean {
  return isDeepStrictEqual(answer.rewrites?.tool_input ?? firing.fields.tool_input, input.tool_input);
}
