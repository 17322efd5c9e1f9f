// A host's own switches, any of which would keep it from calling the bridge.
import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { BRIDGE_MARK } from "../../core/hook.ts";
import type { HostName } from "../../dialects/hosts/index.ts";
import { LAYOUTS, type Site, settingsFileOf } from "../layout.ts";
import type { Draft } from "./draft.ts";

interface Switch {
  path: string;
  /** Given the values in the host's files, the one that counts most first. */
  isOff(values: unknown[]): boolean;
  state: string;
}

const setTo = (path: string, off: unknown): Switch => ({ path, isOff: ([value]) => value === off, state: `is ${off}` });

const lists = (path: string): Switch => ({
  path,
  isOff: (values) => values.flat().includes(BRIDGE_MARK),
  state: `lists ${BRIDGE_MARK}`,
});

const SWITCHES: Readonly<Record<HostName, readonly Switch[]>> = {
  claude: [setTo("disableAllHooks", true)],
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

/** The values of one option in the host's project and user settings, the one that counts most first. */
export function valuesOf(host: HostName, path: string, site: Site, draft: Draft): unknown[] {
  const keeper = host === "dotcraft" ? "dotcraft-events" : host;
  const local = host === "claude" ? [join(site.projectDir, LAYOUTS.claude.folder, "settings.local.json")] : [];
  return [...local, settingsFileOf(keeper, "project", site), settingsFileOf(keeper, "user", site)].flatMap((file) => {
    const node = draft.open(file).find(path.split("."), LAYOUTS[host].ignoreCase);
    return node ? [getNodeValue(node)] : [];
  });
}

/** Why the host would not run the bridge, if it would not. */
export function switchedOff(host: HostName, site: Site, draft: Draft): string | undefined {
  const off = SWITCHES[host].find(({ path, isOff }) => isOff(valuesOf(host, path, site, draft)));
  return off && `"${off.path}" ${off.state} in its settings`;
}
