import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Entry } from "../../core/hook.ts";
import { asObject } from "../../core/json.ts";
import { DIALECTS, protocolOf } from "../../dialects/index.ts";
import { type Patient, warning } from "./finding.ts";

/** From here up, a number is a plausible count of milliseconds and an implausible one of seconds. */
const THOUSAND: number = 1000;
/** Those who mean milliseconds rarely write less, and those who mean seconds rarely more. */
const FEWEST_MILLISECONDS: number = 200;

export function examineTimeout({ hook }: Patient): Diagnostic[] {
  const { timeoutKey, timeoutUnits } = protocolOf(hook).syntax;
  const fields = Object.entries(asObject(hook.written.handler) ?? {});
  const [key, value] = fields.find(([name]) => name.toLowerCase() === timeoutKey.toLowerCase()) ?? [];
  if (key === undefined || typeof value !== "number") return [];
  const reader = `${DIALECTS[hook.dialect].title} reads this ${key}`;
  if (hook.timeoutMs === value && value < FEWEST_MILLISECONDS) {
    const fix = timeoutUnits ? `"${value}s"` : value * THOUSAND;
    const message = `${reader} as ${value} milliseconds, so the hook may be ended before it answers. For ${value} seconds, write ${fix}.`;
    return [warning(hook, key, "timeout-unit", message)];
  }
  // 1800 and 3600 are half an hour and an hour.
  if (hook.timeoutMs === value * THOUSAND && value >= THOUSAND && value % 500 === 0) {
    const message = `${reader} as ${value} seconds, which is ${Math.round(value / 60)} minutes. For ${value} milliseconds, write ${Math.ceil(value / THOUSAND)}.`;
    return [warning(hook, key, "timeout-unit", message)];
  }
  return [];
}

/** The loader reads no field of an entry that it skips, so this mistake would show only after the first is fixed. */
export function examineSkippedTimeout(entry: Entry): Diagnostic[] {
  const { timeoutKey } = protocolOf(entry).syntax;
  return Object.keys(asObject(entry.written.handler) ?? {})
    .filter((key) => /^timeout/i.test(key) && key.toLowerCase() !== timeoutKey.toLowerCase())
    .map((key) =>
      warning(entry, key, "timeout-unit", `"${key}" is not read. The field is "${timeoutKey}"; mind its unit.`),
    );
}
