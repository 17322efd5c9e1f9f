import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export function runRecord(
  projectDir: string,
  { name = "guard", stdout = "", stderr = "", env = {}, ...rest }: any = {},
): any {
  return {
    hook: {
      name,
      file: join(projectDir, ".hookrail/settings.json"),
      vendorEvent: "BeforeTool",
      event: "BeforeTool",
      dialect: "hookrail",
      scope: "project",
      handler: { type: "command", command: "true", env },
    },
    fingerprint: "0123456789abcdef",
    projectDir,
    sessionId: "session-1",
    startedAt: Date.now(),
    ms: 3,
    payload: { tool_name: "run_shell_command", tool_input: { command: "ls" } },
    outcome: { kind: "exited", code: 0, stdout, stderr },
    answer: { decision: "continue" },
    ...rest,
  };
}

export function journalFiles(home: string) {
  const dir = join(home, ".hookrail/journal");
  return readdirSync(dir).map((name) => {
    const { size, mode } = statSync(join(dir, name));
    return { path: join(dir, name), size, mode };
  });
}
