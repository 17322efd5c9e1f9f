// What an install means for each hook.
import { type DialectName, isHook, type Scope } from "../../core/hook.ts";
import { HOSTS, type HostName, hostEventsFor, type Limit, limitsOf } from "../../dialects/hosts/index.ts";
import type { HookInfo } from "../../engine/api.ts";
import { deadlineOf } from "../layout.ts";
import { type Installs, isBridged } from "../records.ts";
import { type BridgedHook, bridgedHooks, hostEventNames } from "./wanted.ts";

export interface HookCoverage {
  name: string;
  event: string;
  dialect: DialectName;
  scope: Scope;
  /** Why it does not run in this agent. Absent if it does. */
  heldBack?: string;
}

export interface Coverage {
  hooks: HookCoverage[];
  limits: Limit[];
  /** How the agent's events differ from what the hooks expect. */
  caveats: string[];
}

export function lacksEntry({ entry }: BridgedHook, host: HostName, registered: readonly string[]): boolean {
  return entry.owner?.kind !== "skill" && hostEventNames(host, entry.event).some((name) => !registered.includes(name));
}

export function installCommandFor(host: HostName, forProject: boolean): string {
  return `hookrail install ${host}${forProject ? "" : " --user"}`;
}

function heldBack(hook: BridgedHook, host: HostName, registered: readonly string[]): string | undefined {
  const { event, owner, fromProject } = hook.entry;
  if (owner?.kind === "skill") return `it belongs to the skill ${owner.name}`;
  if (hostEventNames(host, event).length === 0) return `${HOSTS[host].title} has no such event`;
  if (hook.status !== "active") return hook.why ?? `it is ${hook.status}`;
  return lacksEntry(hook, host, registered) ? `its event needs \`${installCommandFor(host, fromProject)}\`` : undefined;
}

function caveatsOf({ name, entry, timeoutMs }: BridgedHook, host: HostName): string[] {
  return hostEventsFor(HOSTS[host], entry.event).flatMap(([hostEvent, { caveat }]) => {
    const seconds = deadlineOf(host, hostEvent);
    // A default timeout is seldom reached, and the manual tells of the deadline.
    const tooLong = timeoutMs > Math.max(seconds * 1000, 60_000) && !entry.background;
    return [
      ...(caveat ? [`${entry.event}: ${caveat}`] : []),
      ...(tooLong ? [`${name} gets ${seconds} s at most`] : []),
    ];
  });
}

/** `registered` holds the host's events that have an entry, at either scope. */
export function coverageOf(
  all: readonly HookInfo[],
  host: HostName,
  installs: Installs,
  registered: readonly string[],
): Coverage {
  const bridged = bridgedHooks(all, host, installs).filter(({ status }) => status !== "duplicate");
  const events = [...new Set(bridged.map(({ entry }) => entry.event))];
  const skipped = all.filter(({ entry }) => !isHook(entry) && isBridged(entry, host, installs));
  const row = ({ name, event, dialect, scope }: HookInfo, heldBack?: string): HookCoverage => ({
    name,
    event,
    dialect,
    scope,
    heldBack,
  });
  return {
    hooks: [
      ...bridged.map((hook) => row(hook, heldBack(hook, host, registered))),
      ...skipped.map((hook) => row(hook, hook.why ?? "it is skipped")),
    ],
    limits: events.flatMap((event) => limitsOf(HOSTS[host], event)),
    caveats: [...new Set(bridged.flatMap((hook) => caveatsOf(hook, host)))],
  };
}
