// A handler's fields, one by one. A bad optional field costs only itself, because skipping the hook would drop a guard.
import type { Located, Member } from "../core/document.ts";
import type { JsonObject } from "../core/json.ts";
import { MAX_TIMEOUT_MS } from "../core/limits.ts";
import { didYouMean } from "../core/suggest.ts";
import type { Syntax } from "../dialects/protocol.ts";
import {
  checkField,
  DURATION,
  fieldsOfType,
  HANDLER_SCHEMAS,
  type HandlerField,
  type HandlerFields,
  type HandlerType,
} from "../dialects/schema.ts";
import { type Reading, shown } from "./reading.ts";

/** Vendors' fields that mean nothing here. */
const INERT_KEYS: readonly string[] = ["type", "continueOnBlock", "rewakeSummary", "id"];
/** Without these the hook would do something other than what was written. */
const ESSENTIAL: readonly HandlerField[] = ["command", "args", "shell", "url", "allowedUrls", "prompt", "path"];
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000 };

export interface ReadFields {
  fields: HandlerFields;
  timeoutMs?: number;
  /** Why the hook cannot run. */
  fatal?: { offset: number; problem: string };
}

function readTimeout(
  { key, offset, node: { value } }: Member,
  type: HandlerType,
  syntax: Syntax,
  reading: Reading,
): number | undefined {
  const [, amount, unit = ""] = (syntax.timeoutUnits && typeof value === "string" && DURATION.exec(value)) || [];
  const number = typeof value === "number" || typeof value === "string" ? Number(amount ?? value) : Number.NaN;
  if (number > 0)
    return Math.min(Math.ceil(number * (UNIT_MS[unit] ?? syntax.timeoutUnitMs(number, type))), MAX_TIMEOUT_MS);
  const [units, example] = syntax.timeoutUnitMs(1, type) === 1 ? ["milliseconds", 10_000] : ["seconds", 10];
  const fix = `Try ${example}${syntax.timeoutUnits ? ' or "10s"' : ""}`;
  reading.report(
    "error",
    "bad-field",
    offset,
    `"${key}" must be a number of ${units} above 0, but is ${shown(value)}, so the default applies. ${fix}.`,
  );
  return undefined;
}

function fieldsByKey(type: HandlerType, syntax: Syntax): Map<string, HandlerField> {
  const spelled = (field: HandlerField): string =>
    field === "timeout" ? syntax.timeoutKey : field === "env" ? syntax.envKey : field;
  const byKey = new Map(fieldsOfType(type).map((field) => [spelled(field), field]));
  if (type === "command") byKey.set("env", "env");
  return byKey;
}

export function readFields(node: Located, type: HandlerType, syntax: Syntax, reading: Reading): ReadFields {
  const { ignoreCase, flat } = reading.source.format;
  const byKey = fieldsByKey(type, syntax);
  const known = [...byKey.keys()];
  const fields: JsonObject = {};
  const result: ReadFields = { fields };
  const seen = new Set<string>();
  for (const member of node.members ?? []) {
    const {
      offset,
      node: { value },
    } = member;
    const same = (name: string): boolean =>
      ignoreCase ? name.toLowerCase() === member.key.toLowerCase() : name === member.key;
    const field = byKey.get(known.find(same) ?? "");
    if (seen.has(member.key))
      reading.report(
        "warning",
        "repeated-key",
        offset,
        `"${member.key}" is given twice, and the last one counts. Remove one.`,
      );
    seen.add(member.key);
    if (value === null) continue;
    if (field === "timeout") result.timeoutMs = readTimeout(member, type, syntax, reading);
    else if (field) {
      const checked = checkField(HANDLER_SCHEMAS[field], value);
      const problem = "problem" in checked && `"${member.key}" ${checked.problem}, but is ${shown(value)}`;
      if ("value" in checked) fields[field] = checked.value;
      else if (ESSENTIAL.includes(field)) result.fatal ??= { offset, problem: `${problem}.` };
      else if (field === "onFailure") {
        fields.onFailure = "block";
        reading.report("error", "bad-field", offset, `${problem}. To be safe, it is read as "block".`);
      } else reading.report("error", "bad-field", offset, `${problem}, so it is ignored.`);
    } else if (!INERT_KEYS.some(same) && !/^[_$/]/.test(member.key) && !(flat && same("matcher"))) {
      const hint = /^timeout/i.test(member.key)
        ? ` Did you mean "${syntax.timeoutKey}"?`
        : same("matcher")
          ? " Move it to the group."
          : didYouMean(member.key, known);
      reading.report(
        "warning",
        "unknown-key",
        offset,
        `"${member.key}" is not a field of a ${type} hook, so it is ignored.${hint || " Remove it."}`,
      );
    }
  }
  return result;
}
