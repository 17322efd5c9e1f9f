// Gemini CLI's own hook system, with the least configuration that it runs on.
import { join } from "node:path";
import { HookSystem } from "@google/gemini-cli-core/dist/src/hooks/hookSystem.js";
import { debugLogger } from "@google/gemini-cli-core/dist/src/utils/debugLogger.js";

for (const level of ["log", "warn", "error", "debug"]) debugLogger[level] = () => {};

export async function startPeer(project, groups, functions) {
  const config = {
    getHooks: () => ({ BeforeTool: groups }),
    getProjectHooks: () => undefined,
    getDisabledHooks: () => [],
    getExtensions: () => [],
    isTrustedFolder: () => true,
    getProjectRoot: () => project,
    getWorkingDir: () => project,
    getSessionId: () => "bench",
    getUsageStatisticsEnabled: () => false,
    getTelemetryEnabled: () => false,
    storage: { getPlansDir: () => join(project, "plans") },
    sanitizationConfig: {
      enableEnvironmentVariableRedaction: true,
      allowedEnvironmentVariables: [],
      blockedEnvironmentVariables: [],
    },
  };
  config.config = config;
  const system = new HookSystem(config);
  await system.initialize();
  for (const [at, action] of functions.entries()) {
    system.registerHook({ type: "runtime", name: `function-${at}`, action }, "BeforeTool");
  }
  return {
    name: "Gemini CLI",
    async fire({ tool_name, tool_input }) {
      const output = await system.fireBeforeToolEvent(tool_name, tool_input);
      return output?.isBlockingDecision() ?? false;
    },
  };
}
