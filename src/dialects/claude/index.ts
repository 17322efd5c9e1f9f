import { join, resolve } from "node:path";
import { asObject, isObject } from "../../core/json.ts";
import { extensionFiles, frontmatterFiles, settingsFile } from "../common/sources.ts";
import type { Dialect, Format, Places, Source } from "../dialect.ts";
import { claudeProtocol } from "./protocol.ts";

const format: Format = {
  eventsAt: ["hooks"],
  protocols: [claudeProtocol],
  options: {
    disableAllHooks: "disableAllHooks",
    allowManagedHooksOnly: "allowManagedHooksOnly",
    allowedHttpHookUrls: "allowedHttpHookUrls",
    httpHookAllowedEnvVars: "httpHookAllowedEnvVars",
    enabledPlugins: "enabledPlugins",
    stopHookBlockingCap: "stopHookBlockingCap",
    "security.allowPrivateNetworkHooks": "allowPrivateNetworkHooks",
  },
};
const skill: Format = { ...format, options: {} };
const agent: Format = { ...skill, renamedEvents: { Stop: "SubagentStop" } };

// A plugin can be installed several times: for the user, and for single projects.
function installedPlugins(places: Places, userDir: string): Source[] {
  const registry = asObject(asObject(places.json(join(userDir, "plugins", "installed_plugins.json")))?.plugins);
  return Object.entries(registry ?? {}).flatMap(([id, listed]) => {
    const installs = [listed].flat().filter(isObject);
    const here = installs.find(
      ({ projectPath }) => typeof projectPath === "string" && resolve(projectPath) === places.projectDir,
    );
    const dir = (here ?? installs.find(({ projectPath }) => projectPath === undefined) ?? installs[0])?.installPath;
    if (typeof dir !== "string") return [];
    const paths = {
      CLAUDE_PLUGIN_ROOT: dir,
      CLAUDE_PLUGIN_DATA: join(userDir, "plugins", "data", id.replace(/[^\w-]/g, "-")),
    };
    return extensionFiles(
      places,
      { id, dir, fromProject: false, manifests: [join(".claude-plugin", "plugin.json")], paths },
      format,
    );
  });
}

export const claude: Dialect = {
  name: "claude",
  title: "Claude Code",
  formats: [format],
  extensionVariables: ["CLAUDE_PLUGIN_ROOT"],
  enabledByDefault: true,
  keepsSecrets: true,
  mergesUrlLists: true,
  shieldsSystemHooks: true,
  pluginsOptIn: true,
  runsPluginCopies: true,
  sources: (places) => {
    const userDir = places.env.CLAUDE_CONFIG_DIR || join(places.home, ".claude");
    const projectDir = join(places.projectDir, ".claude");
    const systemDir = places.systemDir("claude-code", { darwin: "ClaudeCode", win32: "C:\\Program Files\\ClaudeCode" });
    const dropIns = places.list(join(systemDir, "managed-settings.d")).filter((name) => /^[^.].*\.json$/.test(name));
    return [
      settingsFile(join(systemDir, "managed-settings.json"), "system", format, 4),
      ...dropIns.map((name) => settingsFile(join(systemDir, "managed-settings.d", name), "system", format, 5)),
      settingsFile(join(userDir, "settings.json"), "user", format, 1),
      settingsFile(join(projectDir, "settings.json"), "project", format, 2),
      settingsFile(join(projectDir, "settings.local.json"), "project", format, 3),
      ...installedPlugins(places, userDir),
      ...frontmatterFiles(places, userDir, "user", { agent, skill, nestedAgents: true }),
      ...frontmatterFiles(places, projectDir, "project", { agent, skill, nestedAgents: true }),
    ];
  },
};
