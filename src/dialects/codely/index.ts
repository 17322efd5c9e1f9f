import { join } from "node:path";
import { geminiStyleExtensions, settingsFile } from "../common/sources.ts";
import type { Dialect, Format, Places, Source } from "../dialect.ts";
import { aliasProtocol, codelyProtocol } from "./protocol.ts";

export const codelyFormat: Format = {
  eventsAt: ["hooks"],
  protocols: [codelyProtocol, aliasProtocol(codelyProtocol)],
  options: {
    "hooks.enabled": "enabled",
    "hooks.enableUI": "enableUI",
    "hooks.disabled": "disabled",
    "hooks.notifications": "notifications",
    "hooks.maxTotalDurationPerTurn": "maxTotalDurationPerTurn",
    "hooks.mode": "mode",
    "hooks.environmentSanitization.enableEnvironmentVariableRedaction": "enableEnvironmentVariableRedaction",
    "hooks.environmentSanitization.allowedEnvironmentVariables": "allowedEnvironmentVariables",
    "hooks.environmentSanitization.blockedEnvironmentVariables": "blockedEnvironmentVariables",
    "hooks.stopHookBlockingCap": "stopHookBlockingCap",
    stopHookBlockingCap: "stopHookBlockingCap",
    "security.allowedHttpHookUrls": "allowedHttpHookUrls",
    "security.allowPrivateNetworkHooks": "allowPrivateNetworkHooks",
  },
};

/** System, user and project settings, in the order that Codely runs and ranks them. */
export function threeScopes(places: Places, dirs: { system: string; own: string }, format: Format): Source[] {
  return [
    settingsFile(join(dirs.system, "settings.json"), "system", format, 1),
    settingsFile(join(places.home, dirs.own, "settings.json"), "user", format, 2),
    settingsFile(join(places.projectDir, dirs.own, "settings.json"), "project", format, 3),
  ];
}

const variables: readonly string[] = ["extensionPath", "CLAUDE_PLUGIN_ROOT"];

export const codely: Dialect = {
  name: "codely",
  title: "Codely",
  formats: [codelyFormat],
  extensionVariables: variables,
  enabledByDefault: false,
  keepsSecrets: false,
  projectCopyWins: true,
  trustVariablePrefix: "CODELY",
  sources: (places) => {
    const system = places.systemDir("codely-cli", { darwin: "CodelyCli", win32: "C:\\ProgramData\\codely-cli" });
    const layout = { manifests: ["codely-extension.json", "gemini-extension.json"], variables, format: codelyFormat };
    return [
      ...threeScopes(places, { system, own: ".codely-cli" }, codelyFormat),
      ...geminiStyleExtensions(places, { dir: join(places.home, ".codely-cli"), fromProject: false }, layout),
      ...geminiStyleExtensions(places, { dir: join(places.projectDir, ".codely-cli"), fromProject: true }, layout),
    ];
  },
};
