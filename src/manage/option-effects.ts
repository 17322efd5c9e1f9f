// What a project's options would do to the user's own hooks, found by trying them.
import { type Layer, Policies } from "../config/policy.ts";
import type { SettingsFile } from "../config/settings-file.ts";
import { type Hook, isHook } from "../core/hook.ts";
import type { Policy } from "../core/policy.ts";

const newIn = (after: readonly string[], before: readonly string[]): string =>
  after.filter((name) => !before.includes(name)).join(", ");

function policyChanges(before: Policy, after: Policy): string[] {
  const [passed, withheld] = [
    newIn(after.redaction.allowed, before.redaction.allowed),
    newIn(after.redaction.blocked, before.redaction.blocked),
  ];
  const budget = Math.min(...[after.budgetMs.dialect, after.budgetMs.total].filter((ms) => ms > 0));
  const changes = [
    before.strict !== after.strict && (after.strict ? "makes a failure stop the run for" : "ends strict mode for"),
    before.redaction.enabled !== after.redaction.enabled &&
      (after.redaction.enabled ? "withholds secrets from" : "passes every secret to"),
    passed && `passes ${passed} to`,
    withheld && `withholds ${withheld} from`,
    JSON.stringify(before.budgetMs) !== JSON.stringify(after.budgetMs) &&
      (Number.isFinite(budget) ? `sets a budget of ${budget} ms a turn for` : "lifts the time budget of"),
    before.retryCap !== after.retryCap && `caps retries at ${after.retryCap} for`,
    JSON.stringify(before.http) !== JSON.stringify(after.http) && "changes the HTTP rules for",
  ];
  return changes.filter((change): change is string => Boolean(change));
}

/** Sentences such as `switches off your hook "audit"`. */
export function optionEffects(file: SettingsFile, all: readonly SettingsFile[]): string[] {
  const personal: Layer[] = all.filter(({ source }) => !source.fromProject);
  const [before, after] = [new Policies(personal), new Policies([...personal, file])];
  const runs = (policies: Policies, hook: Hook): boolean => policies.isOn(hook) && !policies.whyOff(hook);
  const affected = new Map<string, string[]>();
  for (const hook of all
    .flatMap(({ entries }) => entries)
    .filter(isHook)
    .filter(({ fromProject }) => !fromProject)) {
    const [ran, willRun] = [runs(before, hook), runs(after, hook)];
    const changes =
      ran !== willRun
        ? [willRun ? "switches on" : "switches off"]
        : willRun
          ? policyChanges(before.of(hook), after.of(hook))
          : [];
    for (const change of changes) if (!affected.get(change)?.push(hook.name)) affected.set(change, [hook.name]);
  }
  return [...affected].map(
    ([change, names]) =>
      `${change} your hook${names.length > 1 ? "s" : ""} ${names.map((name) => `"${name}"`).join(", ")}`,
  );
}
