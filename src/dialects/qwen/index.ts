import { dirname, join } from "node:path";
import { frontmatterFiles, geminiStyleExtensions, settingsFile } from "../common/sources.ts";
import type { Dialect, Format } from "../dialect.ts";
import { qwenProtocol } from "./protocol.ts";

const format: Format = {
  eventsAt: ["hooks"],
  protocols: [qwenProtocol],
  options: {
    disableAllHooks: "disableAllHooks",
    stopHookBlockingCap: "stopHookBlockingCap",
    "security.allowedHttpHookUrls": "allowedHttpHookUrls",
    "security.allowPrivateNetworkHooks": "allowPrivateNetworkHooks",
  },
};
const frontmatter: Format = { ...format, options: {} };
const variables: readonly string[] = ["extensionPath", "CLAUDE_PLUGIN_ROOT"];

export const qwen: Dialect = {
  name: "qwen",
  title: "Qwen Code",
  formats: [format],
  extensionVariables: variables,
  enabledByDefault: true,
  keepsSecrets: true,
  sources: (places) => {
    const { env } = places;
    const [userDir, projectDir] = [env.QWEN_HOME || join(places.home, ".qwen"), join(places.projectDir, ".qwen")];
    const systemDir = places.systemDir("qwen-code", { darwin: "QwenCode", win32: "C:\\ProgramData\\qwen-code" });
    const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH || join(systemDir, "settings.json");
    const layout = { manifests: ["qwen-extension.json"], manifestReplaces: true, variables, format };
    const formats = { agent: frontmatter, skill: frontmatter };
    return [
      settingsFile(join(projectDir, "settings.json"), "project", format, 3),
      settingsFile(join(userDir, "settings.json"), "user", format, 2),
      settingsFile(
        env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json"),
        "system",
        format,
        1,
      ),
      settingsFile(system, "system", format, 4),
      ...geminiStyleExtensions(places, { dir: userDir, fromProject: false }, layout),
      ...geminiStyleExtensions(places, { dir: projectDir, fromProject: true }, layout),
      ...frontmatterFiles(places, projectDir, "project", formats),
      ...frontmatterFiles(places, userDir, "user", formats),
    ];
  },
};
