// A host's own switches, any of which would keep it from calling the bridge.
import { getNodeValue } from "jsonc-parser";
import { discover } from "../../config/discover.ts";
import { BRIDGE_MARK, type Scope } from "../../core/hook.ts";
import type { Source } from "../../dialects/dialect.ts";
import { HOSTS, type HostName } from "../../dialects/hosts/index.ts";
import { type InstallScope, LAYOUTS, type Site, settingsFileOf } from "../layout.ts";
import type { Draft } from "./draft.ts";
import { syntaxProblem } from "./syntax.ts";

interface Switch {
  path: string;
  /** Given the values in the host's files, the one that counts most first. */
  isOff(values: unknown[]): boolean;
  state: string;
  /** The one scope in which it counts, if there is only one. */
  only?: Scope;
}

const setTo = (path: string, off: unknown): Switch => ({ path, isOff: ([value]) => value === off, state: `is ${off}` });

const lists = (path: string): Switch => ({
  path,
  isOff: (values) => values.flat().includes(BRIDGE_MARK),
  state: `lists ${BRIDGE_MARK}`,
});

const SWITCHES: Readonly<Record<HostName, readonly Switch[]>> = {
  claude: [setTo("disableAllHooks", true), { ...setTo("allowManagedHooksOnly", true), only: "system" }],
  qwen: [setTo("disableAllHooks", true)],
  gemini: [setTo("hooksConfig.enabled", false), lists("hooksConfig.disabled")],
  codely: [
    { path: "hooks.enabled", isOff: ([value]) => value !== true, state: "is not true" },
    setTo("hooks.mode", "disabled"),
    lists("hooks.disabled"),
  ],
  dotcraft: [setTo("Hooks.Enabled", false)],
  "dotcraft-events": [setTo("Hooks.Enabled", false)],
};

/** The host's settings files that may hold options, the one that counts most first. */
function optionFiles(host: HostName, { projectDir, env }: Site): Source[] {
  const { sources, files } = discover(projectDir, env, [HOSTS[host].dialect]);
  // A user cannot repair the system's files, so one that cannot be read must not stand in the way.
  const isUsable = ({ file, scope }: Source): boolean =>
    scope !== "system" || files.some(({ source, broken }) => source.file === file && !broken);
  return sources
    .filter((source) => Object.keys(source.format.options).length > 0 && isUsable(source))
    .reverse()
    .sort((one, other) => other.rank - one.rank);
}

/** The values of one option in the host's settings, the one that counts most first. */
export function valuesOf(host: HostName, path: string, site: Site, draft: Draft, only?: Scope): unknown[] {
  return optionFiles(host, site).flatMap(({ file, scope }) => {
    const node = only && scope !== only ? undefined : draft.open(file).find(path.split("."), LAYOUTS[host].ignoreCase);
    return node ? [getNodeValue(node)] : [];
  });
}

/** Why the host would not run the entries of this scope, if it would not. */
export function switchedOff(host: HostName, scope: InstallScope, site: Site, draft: Draft): string | undefined {
  const off = SWITCHES[host].find(({ path, isOff, only }) => isOff(valuesOf(host, path, site, draft, only)));
  if (off) return `"${off.path}" ${off.state} in its settings`;
  return syntaxProblem(host, draft.open(settingsFileOf(host, scope, site)));
}
