import { existsSync } from "node:fs";
import { UsageError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { HOST_NAMES, type HostName } from "../../dialects/hosts/index.ts";
import { type InstallScope, LAYOUTS, type Site, settingsFileOf } from "../layout.ts";
import { installedAt } from "../records.ts";
import { Draft } from "./draft.ts";

export function parseAgent(name: string): HostName {
  const known = HOST_NAMES.find((host) => host === name.toLowerCase());
  if (known) return known;
  throw new UsageError(
    `"${name}" is not an agent.${didYouMean(name, HOST_NAMES)} The agents are ${HOST_NAMES.join(", ")}.`,
  );
}

/** DotCraft has two formats. Plain `dotcraft` means `hooks.json`, unless only the other one is in use. */
export function inFormatInUse(host: HostName, scope: InstallScope, site: Site): HostName {
  if (host !== "dotcraft" || existsSync(settingsFileOf(host, scope, site))) return host;
  const config = new Draft().open(settingsFileOf("dotcraft-events", scope, site));
  return config.find(LAYOUTS["dotcraft-events"].eventsAt, true) ? "dotcraft-events" : host;
}

export function installedAgents(scope: InstallScope, site: Site): HostName[] {
  return HOST_NAMES.filter((host) => installedAt(host, scope, site));
}
