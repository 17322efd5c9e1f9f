// What the engine hands to a handler, for testing one on its own.
import { expect, onTestFinished } from "vitest";

export function handlerCall(handler: object, { hook = {}, payload, ...rest }: any = {}): any {
  const event = payload ?? {
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command: "ls" },
  };
  const place = { file: "/settings.json", line: 1, column: 1, scope: "project", fromProject: true, paths: {} };
  return {
    hook: { ...place, event: "BeforeTool", timeoutMs: 30_000, allowedEnvVars: [], handler, ...hook },
    projectDir: "/",
    cwd: "/",
    env: {},
    hostEnv: {},
    fingerprint: "first",
    http: { allowLists: [], allowPrivateNetwork: false },
    payload: event,
    json: JSON.stringify(event),
    ...rest,
  };
}

export function closedAfterTest<T extends { close(): Promise<void> }>(handler: T): T {
  onTestFinished(() => handler.close());
  return handler;
}

export const failure = (kind: string, message: RegExp) => ({
  kind: "failed",
  failure: { kind, message: expect.stringMatching(message) },
});
