import { join } from "node:path";
import { asObject, type JsonObject } from "../../core/json.ts";
import { extensionFiles, sameValue, settingsFile } from "../common/sources.ts";
import type { Dialect, Format, Places, Source } from "../dialect.ts";
import type { Options } from "../schema.ts";
import { craftEventsProtocol } from "./events-protocol.ts";
import { craftHooksProtocol } from "./hooks-protocol.ts";

function below(value: unknown, key: string): unknown {
  return Object.entries(asObject(value) ?? {}).find(([name]) => name.toLowerCase() === key)?.[1];
}

// DotCraft switches single hooks off under `Hooks.State`, by their slot, and plugins under `Plugins`.
function switchedOff(root: unknown): Options {
  const state: JsonObject = asObject(below(below(root, "hooks"), "state")) ?? {};
  const disabled = Object.keys(state).filter((slot) => below(state[slot], "enabled") === false);
  const plugins = [below(below(root, "plugins"), "disabledplugins")].flat().filter((id) => typeof id === "string");
  return {
    ...(disabled.length > 0 && { disabled }),
    ...(plugins.length > 0 && { enabledPlugins: Object.fromEntries(plugins.map((id) => [id, false])) }),
  };
}

const config: Format = {
  eventsAt: ["Hooks", "Events"],
  flat: true,
  ignoreCase: true,
  protocols: [craftEventsProtocol],
  options: { "Hooks.Enabled": "enabled" },
  derivedOptions: switchedOff,
};
const hooksFile: Format = {
  eventsAt: ["hooks"],
  ignoreCase: true,
  protocols: [craftHooksProtocol],
  options: {},
  slot: (file, event, group, handler) =>
    [file, event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), group, handler].join(":"),
};

const variables: readonly string[] = ["DOTCRAFT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT"];

function plugins(places: Places, root: string, fromProject: boolean): Source[] {
  const ids = places.list(join(root, "plugins")).filter((name) => !name.endsWith(".json"));
  return ids.flatMap((id) => {
    const dir = join(root, "plugins", id);
    const data = sameValue(
      ["DOTCRAFT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA", "PLUGIN_DATA"],
      join(places.home, ".craft", "plugin-data", id),
    );
    const paths = { ...sameValue(variables, dir), ...data };
    return extensionFiles(
      places,
      { id, dir, fromProject, manifests: [join(".craft-plugin", "plugin.json")], paths },
      hooksFile,
    );
  });
}

export const dotcraft: Dialect = {
  name: "dotcraft",
  title: "DotCraft",
  formats: [config, hooksFile],
  extensionVariables: variables,
  enabledByDefault: true,
  keepsSecrets: true,
  runsPluginCopies: true,
  sources: (places) => {
    const [userDir, projectDir] = [join(places.home, ".craft"), join(places.projectDir, ".craft")];
    return [
      settingsFile(join(userDir, "config.json"), "user", config, 1),
      settingsFile(join(userDir, "hooks.json"), "user", hooksFile, 1),
      settingsFile(join(projectDir, "config.json"), "project", config, 2),
      settingsFile(join(projectDir, "hooks.json"), "project", hooksFile, 2),
      ...plugins(places, projectDir, true),
      ...plugins(places, userDir, false),
    ];
  },
};
