// Which of the matching hooks run, and what comes of those that are held back.
import { dirname } from "node:path";
import type { EventName, McpContext } from "../core/events.ts";
import { type Entry, type Hook, isHook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import { homeDir } from "../core/places.ts";
import type { Policy } from "../core/policy.ts";
import type { Decision, Warning } from "../core/verdict.ts";
import type { EventRule, Grant, Protocol } from "../dialects/protocol.ts";
import { sameDefinition } from "../trust/lineage.ts";
import type { Catalog } from "./catalog.ts";
import { type Condition, compileCondition } from "./condition.ts";
import { duplicatesAmong } from "./duplicates.ts";
import type { Candidate } from "./hook-index.ts";
import { labelOf } from "./label.ts";
import type { SessionState } from "./session-state.ts";
import type { Standing } from "./standing.ts";

/** A hook that is to run. */
export interface Step {
  hook: Hook;
  protocol: Protocol;
  rule: EventRule;
  policy: Policy;
  fingerprint: string;
}

/** What comes of a matching hook that does not run. */
export interface Hold {
  warning: Warning;
  decision?: Decision;
}

export interface Selection {
  steps: Step[];
  holds: Hold[];
  /** Whether any matching group asks for its hooks to run one by one. */
  sequential: boolean;
  /** Why each of the other candidates does not run. */
  passedOver: Map<Entry, string>;
}

export interface Occasion {
  event: EventName;
  /** With the common fields. */
  fields: JsonObject & { cwd: string };
  catalog: Catalog;
  state: SessionState;
}

const BLOCKING: readonly Grant[] = ["deny", "retry", "halt", "toolConfig"];

export function grantsOf(rule: EventRule, fields: JsonObject): readonly Grant[] {
  return rule.advisory?.(fields) ? [] : rule.grants;
}

export function canBlock(grants: readonly Grant[]): boolean {
  return grants.some((grant) => BLOCKING.includes(grant));
}

const CONDITIONS: WeakMap<Entry, Condition> = new WeakMap();

export function conditionOf(entry: Entry, protocol: Protocol): Condition | undefined {
  if (entry.condition === undefined) return undefined;
  const condition = CONDITIONS.get(entry) ?? compileCondition(entry.condition, protocol.conditions);
  CONDITIONS.set(entry, condition);
  return condition;
}

function conditionHolds({ entry, protocol }: Candidate, { fields, catalog }: Occasion): boolean {
  const { tools, projectDir, env } = catalog;
  const call = {
    name: String(fields.tool_name),
    args: fields.tool_input as JsonObject,
    mcp: fields.mcp_context as McpContext | undefined,
  };
  const settingsRoot = entry.scope === "user" ? dirname(entry.file) : projectDir;
  return (
    conditionOf(entry, protocol)?.holds(call, {
      tools,
      cwd: fields.cwd,
      projectDir,
      settingsRoot,
      home: homeDir(env),
    }) ?? true
  );
}

function whyOutOfPlace(candidate: Candidate, occasion: Occasion): string | undefined {
  const { entry, rule } = candidate;
  const { fields, state } = occasion;
  const { owner } = entry;
  if (owner?.kind === "agent" && !(fields.agent_type === owner.name && fields.agent_id))
    return `it runs only inside the agent "${owner.name}"`;
  if (owner?.kind === "skill" && !state.skills.has(owner.name)) return `the skill "${owner.name}" is not active`;
  if (rule.fires && !rule.fires(fields)) return `its vendor does not fire ${entry.vendorEvent} in this case`;
  if (occasion.event === "AfterModel" && (isHook(entry) && entry.perChunk) !== (fields.partial === true)) {
    return fields.partial ? "it takes whole replies" : "it takes single chunks";
  }
  return undefined;
}

/** Why a candidate whose matcher fits has nothing to do with this firing. */
export function whyIrrelevant(candidate: Candidate, occasion: Occasion): string | undefined {
  const { condition } = candidate.entry;
  const why = whyOutOfPlace(candidate, occasion);
  if (why || condition === undefined || conditionHolds(candidate, occasion)) return why;
  return `the call does not fit "${condition}"`;
}

/** Whether it wants a chain, and lacks only a call that fits its `if`, which a rewrite may yet bring. */
function awaitsRewrite(candidate: Candidate, occasion: Occasion): boolean {
  const { entry, retained } = candidate;
  if (!isHook(entry) || !entry.sequential || whyOutOfPlace(candidate, occasion)) return false;
  return occasion.catalog.standing().of(entry, retained).status === "active";
}

/** A hook in an agent's frontmatter is used up for one invocation only. */
export function onceKey({ hook, fingerprint }: Step, fields: JsonObject): string {
  return hook.owner?.kind === "agent" ? `${fingerprint} ${fields.agent_id}` : fingerprint;
}

function askForGuard(
  guard: Entry,
  what: string,
  policy: Policy,
  fix: string = 'Review it and run "hookrail trust-project", or run "hookrail disable"',
): Hold {
  const message = `${labelOf(guard)} guards this call, but ${what}, so it did not run. ${fix}.`;
  return { warning: { code: "modified", message }, decision: policy.strict ? "stop" : "ask" };
}

function standInHold({ entry, standIn }: Candidate, standing: Standing): Hold | undefined {
  const successors = standIn?.successors ?? [];
  if (!standing.trust.folderTrusted || standing.whyOff(entry) || !standing.policies.isOn(entry)) return undefined;
  if (successors.length > 0 && successors.every((successor) => standing.isTrusted(successor))) return undefined;
  const policy = standing.policies.of(entry);
  if (successors.length > 0) return askForGuard(entry, "its definition has changed since it was trusted", policy);
  return askForGuard(
    entry,
    `${entry.file}${entry.extension ? " or its manifest" : ""} is broken`,
    policy,
    'Repair that file, or run "hookrail disable"',
  );
}

function consider(candidate: Candidate, occasion: Occasion, standing: Standing, selection: Selection): void {
  const { entry, protocol, rule, retained, nearMiss } = candidate;
  const { status, fingerprint, why = "" } = standing.of(entry, retained);
  const policy = standing.policies.of(entry);
  if (nearMiss) {
    const miss = `its matcher "${entry.matcher}" does not fit "${nearMiss}" as that is spelled`;
    selection.passedOver.set(entry, miss);
    if (status === "active")
      selection.holds.push({ warning: { code: "near-miss", message: `${labelOf(entry)} did not run: ${miss}.` } });
    return;
  }
  if (status === "active" && isHook(entry)) {
    selection.steps.push({ hook: entry, protocol, rule, policy, fingerprint });
    const message = `${labelOf(entry)} is no longer in ${entry.file}, but stays in force for this session until "hookrail reload".`;
    if (retained) selection.holds.push({ warning: { code: "removed", message } });
    return;
  }
  selection.passedOver.set(entry, why);
  if (status === "disabled" || (status === "skipped" && (standing.whyOff(entry) || !standing.policies.isOn(entry))))
    return;
  if (
    status === "modified" &&
    occasion.event === "BeforeTool" &&
    standing.predecessors(entry).some((record) => sameDefinition(record, entry))
  ) {
    // What is in no file can be neither trusted nor disabled.
    const fix = retained ? 'It has left its settings file too: run "hookrail reload" to let it go' : undefined;
    selection.holds.push(askForGuard(entry, "its script has changed since it was trusted", policy, fix));
    return;
  }
  const message =
    status === "skipped"
      ? `${labelOf(entry)} (${entry.file}:${entry.line}) is skipped. ${why}`
      : `${labelOf(entry)} did not run: ${why}.`;
  const stops = status !== "skipped" && policy.strict && canBlock(grantsOf(rule, occasion.fields));
  selection.holds.push({ warning: { code: status, message }, decision: stops ? "stop" : undefined });
}

export function select(matched: readonly Candidate[], occasion: Occasion): Selection {
  const selection: Selection = { steps: [], holds: [], sequential: false, passedOver: new Map() };
  let standing: Standing | undefined;
  for (const candidate of matched) {
    const irrelevant = whyIrrelevant(candidate, occasion);
    if (irrelevant) {
      selection.passedOver.set(candidate.entry, irrelevant);
      selection.sequential ||= awaitsRewrite(candidate, occasion);
      continue;
    }
    standing ??= occasion.catalog.standing();
    if (!candidate.standIn) consider(candidate, occasion, standing, selection);
    else selection.holds.push(...[standInHold(candidate, standing) ?? []].flat());
  }
  selection.sequential ||= selection.steps.some(({ hook }) => hook.sequential);
  for (const [copy, kept] of duplicatesAmong(selection.steps))
    selection.passedOver.set(copy, `it is a duplicate of the hook at ${kept.file}:${kept.line}`);
  for (const step of selection.steps) {
    if (step.hook.once && occasion.state.used.has(onceKey(step, occasion.fields)))
      selection.passedOver.set(step.hook, "it has had its one run");
  }
  if (selection.passedOver.size > 0)
    selection.steps = selection.steps.filter(({ hook }) => !selection.passedOver.has(hook));
  return selection;
}
