// `hookrail install` and `uninstall`, as functions that return data.
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../core/errors.ts";
import type { DialectName } from "../../core/hook.ts";
import { withoutUndefined } from "../../core/json.ts";
import type { HostName } from "../../dialects/hosts/index.ts";
import { pinPlaces } from "../environment.ts";
import { type InstallScope, isHome, type Site, settingsFileOf } from "../layout.ts";
import { writeLaunchers } from "../machine.ts";
import { type Agents, DEFAULTS, type Installed, installedAt, installsOf, readAgents, recordFile } from "../records.ts";
import { dismissResidents } from "../resident/pointer.ts";
import { inFormatInUse } from "./agents.ts";
import { switchOn, takeSwitchOut } from "./codely-switch.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { applyChanges, Draft, type FileChange } from "./draft.ts";
import { blanksFor, registeredEvents, setEntries } from "./entries.ts";
import { keepingOptionsTrusted } from "./keep-trust.ts";
import { checkSourcesParse, checkUnshared, checkWritable } from "./obstacles.ts";
import { switchedOff } from "./switches.ts";
import { allHooks, catalogOf, wantedItems } from "./wanted.ts";

export interface InstallOptions {
  agents: readonly HostName[];
  scope: InstallScope;
  dryRun?: boolean;
  /** Default, as for `portable`: what was chosen the last time. */
  dialects?: Installed["dialects"];
  portable?: boolean;
}

export interface AgentInstall extends Coverage {
  agent: HostName;
  file: string;
  /** The agent's own names for the events that are registered in that file. */
  events: string[];
  dialects: "all" | DialectName[];
  /** Why the agent will not call the bridge yet. */
  switchedOff?: string;
}

function draftRecord(draft: Draft, file: string, before: Agents, agents: Agents): void {
  if (isDeepStrictEqual(before, agents)) return;
  draft.open(file).text =
    Object.keys(agents).length > 0 ? `${JSON.stringify({ version: 1, agents }, null, 2)}\n` : "{}";
}

export function install(site: Site, options: InstallOptions): { agents: AgentInstall[]; changes: FileChange[] } {
  const { scope } = options;
  if (scope === "project" && isHome(site)) {
    throw new UsageError("Your home folder is not a project. Use --user, or name a project with --project.");
  }
  const catalog = catalogOf(site);
  const [draft, all, before] = [new Draft(), allHooks(site, catalog), readAgents(scope, site)];
  const record = { ...before };
  const agents = [...new Set(options.agents.map((agent) => inFormatInUse(agent, scope, site)))].map((agent) => {
    const { dialects, portable } = options;
    const byDefault = { ...DEFAULTS[scope], ...(process.platform === "win32" && { portable: true }) };
    const installed: Installed = {
      ...byDefault,
      ...before[agent],
      ...withoutUndefined<Partial<Installed>>({ dialects, portable }),
    };
    const file = settingsFileOf(agent, scope, site);
    const wanted = wantedItems(all, agent, scope, installed);
    const blanks = { ...installed.blanks, ...blanksFor(draft.open(file), agent, wanted.keys()) };
    if (Object.keys(blanks).length > 0) installed.blanks = blanks;
    setEntries(draft.open(file), agent, wanted, blanks);
    if (agent === "codely" && switchOn(draft.open(file), all, site, draft)) installed.switchedOn = true;
    record[agent] = installed;
    const installs = { ...installsOf(agent, site), [scope]: installed };
    return {
      agent,
      file,
      events: [...wanted.keys()],
      dialects: installed.dialects,
      switchedOff: switchedOff(agent, scope, site, draft),
      ...coverageOf(all, agent, installs, registeredEvents(agent, site, draft)),
    };
  });
  for (const { agent } of agents) {
    checkUnshared(agent, scope, site, record);
    checkSourcesParse(catalog, agent, scope, { [scope]: record[agent] });
  }
  draftRecord(draft, recordFile(scope, site), before, record);
  const changes = draft.changes();
  if (!options.dryRun) {
    checkWritable(changes);
    // These first: an agent that is running picks up its settings at once.
    writeLaunchers(site.env);
    pinPlaces(site.env);
    keepingOptionsTrusted(site, () => applyChanges(changes, scope === "user"));
  }
  return { agents, changes };
}

export function uninstall(site: Site, options: InstallOptions): { agents: HostName[]; changes: FileChange[] } {
  const { scope } = options;
  const named = options.agents.flatMap((agent): HostName[] =>
    agent === "dotcraft" ? [agent, "dotcraft-events"] : [agent],
  );
  const agents = [...new Set(named)].filter((agent) => installedAt(agent, scope, site));
  const [draft, before] = [new Draft(), readAgents(scope, site)];
  const record = { ...before };
  for (const agent of agents) {
    const settings = draft.open(settingsFileOf(agent, scope, site));
    const { blanks, switchedOn } = before[agent] ?? {};
    setEntries(settings, agent, new Map(), blanks);
    if (switchedOn) takeSwitchOut(settings, allHooks(site), blanks);
    draft.whenEmpty(settings.file, blanks?.[""]);
    delete record[agent];
  }
  for (const agent of agents) checkUnshared(agent, scope, site, record);
  draftRecord(draft, recordFile(scope, site), before, record);
  const changes = draft.changes();
  if (!options.dryRun) {
    checkWritable(changes);
    keepingOptionsTrusted(site, () => applyChanges(changes, scope === "user"));
    for (const agent of agents) dismissResidents(agent, site.env);
  }
  return { agents, changes };
}
