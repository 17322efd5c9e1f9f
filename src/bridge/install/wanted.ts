import type { EventName } from "../../core/events.ts";
import { type Hook, isHook } from "../../core/hook.ts";
import { HOSTS, type HostName, hostEventsFor } from "../../dialects/hosts/index.ts";
import type { HookInfo } from "../../engine/api.ts";
import { Catalog } from "../../engine/catalog.ts";
import { inspect } from "../../engine/inspect.ts";
import type { InstallScope, Site } from "../layout.ts";
import { type Installed, type Installs, isBridged } from "../records.ts";
import { itemFor } from "./command.ts";
import type { WantedItems } from "./entries.ts";

export type BridgedHook = HookInfo & { entry: Hook };

/** The files of every dialect, as the bridge would find them. */
export function catalogOf({ projectDir, env }: Site): Catalog {
  return new Catalog({ projectDir, env, dialects: "all", ignoreTrustOverrides: true });
}

export function allHooks(site: Site, catalog: Catalog = catalogOf(site)): HookInfo[] {
  return inspect(catalog, []).hooks;
}

export function bridgedHooks(all: readonly HookInfo[], host: HostName, installs: Installs): BridgedHook[] {
  return all.filter((info): info is BridgedHook => isHook(info.entry) && isBridged(info.entry, host, installs));
}

export function hostEventNames(host: HostName, event: EventName): string[] {
  return hostEventsFor(HOSTS[host], event).map(([name]) => name);
}

/**
 * The entries that one scope's own hooks need. Trust plays no part, so a project's file is the same for all who share
 * it. BeforeTool is always there, as it is where hooks are protected from the agent.
 */
export function wantedItems(
  all: readonly HookInfo[],
  host: HostName,
  scope: InstallScope,
  installed: Installed,
): WantedItems {
  const hooks = bridgedHooks(all, host, { [scope]: installed }).filter(
    ({ entry }) => entry.fromProject === (scope === "project") && entry.owner?.kind !== "skill",
  );
  const events: EventName[] = ["BeforeTool", ...hooks.map(({ entry }) => entry.event)];
  // The start of a turn is when a time budget is renewed, and when background results are delivered.
  const needsTurns = ({ entry, policy: { budgetMs } }: BridgedHook): boolean =>
    entry.background !== undefined || budgetMs.dialect > 0 || budgetMs.total > 0;
  if (hooks.some(needsTurns)) events.push("BeforeAgent");
  const target = { host, scope, portable: installed.portable ?? false };
  return new Map(events.flatMap((event) => hostEventNames(host, event)).map((name) => [name, itemFor(target, name)]));
}
