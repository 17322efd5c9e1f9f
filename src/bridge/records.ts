// Which dialects are bridged into which agent. It is kept beside the settings, not in the installed command, so that
// the user's entry and the project's are identical and the host runs only one of them.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { BRIDGE_MARK, DIALECT_NAMES, type DialectName, type Entry } from "../core/hook.ts";
import { HOSTS, type HostName } from "../dialects/hosts/index.ts";
import { type InstallScope, isHome, type Site, settingsFileOf } from "./layout.ts";
import { bridgeDir } from "./machine.ts";
import { readStored } from "./stored.ts";

/** By dotted path, the text of each empty object or list that `install` filled. "" is the whole file. */
export type Blanks = Record<string, string>;

export const BLANK: RegExp = /^\s*(\{\s*\}\s*|\[\s*\]\s*)?$/;

export interface Installed {
  /** Beside our own, which is always bridged. */
  dialects: "all" | DialectName[];
  /** Whether the command is the one that needs no POSIX shell. */
  portable?: boolean;
  /** Whether `install` turned the host's hooks on, which `uninstall` then undoes. */
  switchedOn?: boolean;
  blanks?: Blanks;
}

export type Agents = Partial<Record<string, Installed>>;
export type Installs = Partial<Record<InstallScope, Installed>>;

const Stored: v.GenericSchema<{ version: 1; agents: Agents }> = v.object({
  version: v.literal(1),
  agents: v.record(
    v.string(),
    v.object({
      dialects: v.union([v.literal("all"), v.array(v.picklist(DIALECT_NAMES))]),
      portable: v.optional(v.boolean()),
      switchedOn: v.optional(v.boolean()),
      blanks: v.optional(v.record(v.string(), v.pipe(v.string(), v.regex(BLANK)))),
    }),
  ),
});

export const DEFAULTS: Readonly<Record<InstallScope, Installed>> = {
  project: { dialects: "all" },
  user: { dialects: ["hookrail"] },
};

export const USER_RECORD: string = "user.json";

export function recordFile(scope: InstallScope, { projectDir, env }: Site): string {
  return scope === "user" ? join(bridgeDir(env), USER_RECORD) : join(projectDir, ".hookrail", "bridge.json");
}

export function readAgents(scope: InstallScope, site: Site): Agents {
  return readStored(recordFile(scope, site), Stored)?.agents ?? {};
}

function holdsMark(file: string): boolean {
  return existsSync(file) && statSync(file).isFile() && readFileSync(file).includes(BRIDGE_MARK);
}

/** An entry whose record was lost, or never committed, bridges the default. */
export function installedAt(host: HostName, scope: InstallScope, site: Site): Installed | undefined {
  if (scope === "project" && isHome(site)) return undefined;
  const recorded = readAgents(scope, site)[host];
  return recorded ?? (holdsMark(settingsFileOf(host, scope, site)) ? DEFAULTS[scope] : undefined);
}

export function installsOf(host: HostName, site: Site): Installs {
  return { user: installedAt(host, "user", site), project: installedAt(host, "project", site) };
}

/** A project's record can add the project's hooks, which need trust anyway. It has no say over the user's. */
export function isBridged(
  { dialect, fromProject }: Pick<Entry, "dialect" | "fromProject">,
  host: HostName,
  { user, project }: Installs,
): boolean {
  const names = (installed?: Installed): boolean =>
    installed?.dialects === "all" || !!installed?.dialects.includes(dialect);
  if (dialect === HOSTS[host].dialect) return false;
  return dialect === "hookrail" || names(user) || (fromProject && names(project));
}
