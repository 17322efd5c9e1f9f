// For `hookrail check`: an install that no longer fits the hooks.
import type { Diagnostic } from "../core/diagnostic.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { HOST_NAMES, HOSTS, type HostName } from "../dialects/hosts/index.ts";
import type { HookInfo, Hooks } from "../engine/api.ts";
import { movedPlaces } from "./environment.ts";
import { installCommandFor, lacksEntry } from "./install/coverage.ts";
import { Draft } from "./install/draft.ts";
import { bridgeEntries, compareEntries, registeredEvents } from "./install/entries.ts";
import { switchedOff } from "./install/switches.ts";
import { allHooks, bridgedHooks, wantedItems } from "./install/wanted.ts";
import { INSTALL_SCOPES, type InstallScope, LAYOUTS, type Site, settingsFileOf } from "./layout.ts";
import { type Installed, installsOf } from "./records.ts";

const warning = (code: string, message: string, file: string): Diagnostic => ({
  severity: "warning",
  code,
  message,
  file,
  line: 1,
  column: 1,
});

function staleEntries(
  site: Site,
  all: HookInfo[],
  host: HostName,
  scope: InstallScope,
  installed: Installed,
): Diagnostic[] {
  const settings = new Draft().open(settingsFileOf(host, scope, site));
  const wanted = wantedItems(all, host, scope, installed);
  const entries = bridgeEntries(settings, host);
  const { wrong, missing } = compareEntries(entries, wanted);
  const eventsOf = (needed: boolean): string[] =>
    wrong.map(({ hostEvent }) => hostEvent).filter((name) => wanted.has(name) === needed);
  const changed = eventsOf(true);
  const faults: [string[], string][] = [
    [missing.filter((name) => !changed.includes(name)), "has no entry, so hooks on it do not run there"],
    [changed, "has an entry that was edited, or written by another version"],
    [eventsOf(false), "has an entry that no hook needs"],
  ];
  const found = faults.flatMap(([events, fault]) => events.map((event) => `${event} ${fault}`));
  if (found.length === 0) return [];
  const message = `The install in ${HOSTS[host].title} is stale: ${found.join("; ")}. Run \`${installCommandFor(host, scope === "project")}\`.`;
  return [
    {
      ...warning("bridge-stale", message, settings.file),
      ...settings.positionOf((wrong[0] ?? entries[0])?.item.offset ?? 0),
    },
  ];
}

function diagnosticsFor(site: Site, host: HostName): Diagnostic[] {
  const installs = installsOf(host, site);
  const { user, project } = installs;
  if (!user && !project) return [];
  const [{ title }, all] = [HOSTS[host], allHooks(site)];
  const [draft, file] = [new Draft(), settingsFileOf(host, project ? "project" : "user", site)];
  const found = INSTALL_SCOPES.flatMap((scope) =>
    installs[scope] ? staleEntries(site, all, host, scope, installs[scope]) : [],
  );

  const registered = registeredEvents(host, site, draft);
  for (const hook of found.length > 0 ? [] : bridgedHooks(all, host, installs)) {
    if (!lacksEntry(hook, host, registered)) continue;
    const { file, line, column, fromProject } = hook.entry;
    const message = `"${hook.name}" does not run in ${title}, which has no entry for ${hook.event}. Run \`${installCommandFor(host, fromProject)}\`.`;
    found.push({ ...warning("bridge-misses-hook", message, file), line, column });
  }
  const off = INSTALL_SCOPES.map((scope) => installs[scope] && switchedOff(host, scope, site, draft)).find(Boolean);
  if (off)
    found.push(warning("bridge-off", `${title} does not call hookrail, as ${off}. Change that, or uninstall.`, file));
  if (user && project && !user.portable !== !project.portable && !LAYOUTS[host].runsTwice) {
    const fix = `${installCommandFor(host, false)} --${project.portable ? "" : "no-"}portable`;
    found.push(
      warning("bridge-twice", `${title} runs your entry and the project's, as they differ. Run \`${fix}\`.`, file),
    );
  }
  const moved = movedPlaces(site.env).join(", ");
  if (moved) {
    const message = `In ${title}, hookrail does not see your value of ${moved}. Run \`${installCommandFor(host, !!project)}\` to record it.`;
    found.push(warning("bridge-places", message, file));
  }
  return found;
}

/** Takes only the project and environment from `hooks`, which may not have every dialect loaded. */
export function bridgeDiagnostics(hooks: Hooks): Diagnostic[] {
  return HOST_NAMES.flatMap((host) => {
    try {
      return diagnosticsFor(hooks, host);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const message = `The install in ${HOSTS[host].title} cannot be checked. ${messageOf(error)}`;
      return warning("bridge-unreadable", message, settingsFileOf(host, "project", hooks));
    }
  });
}
