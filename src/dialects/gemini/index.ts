import { dirname, join } from "node:path";
import { geminiStyleExtensions, settingsFile } from "../common/sources.ts";
import type { Dialect, Format } from "../dialect.ts";
import { geminiProtocol } from "./protocol.ts";

const format: Format = {
  eventsAt: ["hooks"],
  protocols: [geminiProtocol],
  options: {
    "hooksConfig.enabled": "enabled",
    "hooksConfig.disabled": "disabled",
    "hooksConfig.notifications": "notifications",
    stopHookBlockingCap: "stopHookBlockingCap",
    "security.allowedEnvironmentVariables": "allowedEnvironmentVariables",
    "security.blockedEnvironmentVariables": "blockedEnvironmentVariables",
    "security.environmentVariableRedaction.enabled": "enableEnvironmentVariableRedaction",
    "security.environmentVariableRedaction.allowed": "allowedEnvironmentVariables",
    "security.environmentVariableRedaction.blocked": "blockedEnvironmentVariables",
  },
};

const variables: readonly string[] = ["extensionPath"];

export const gemini: Dialect = {
  name: "gemini",
  title: "Gemini CLI",
  formats: [format],
  extensionVariables: variables,
  enabledByDefault: true,
  keepsSecrets: false,
  sources: (places) => {
    const { env, projectDir } = places;
    const userDir = join(env.GEMINI_CLI_HOME || places.home, ".gemini");
    const systemDir = places.systemDir("gemini-cli", { darwin: "GeminiCli", win32: "C:\\ProgramData\\gemini-cli" });
    const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemDir, "settings.json");
    return [
      settingsFile(
        env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json"),
        "system",
        format,
        1,
      ),
      settingsFile(join(userDir, "settings.json"), "user", format, 2),
      settingsFile(join(projectDir, ".gemini", "settings.json"), "project", format, 3),
      settingsFile(system, "system", format, 4),
      ...geminiStyleExtensions(places, { dir: userDir, fromProject: false }, { manifests: [], variables, format }),
    ];
  },
};
