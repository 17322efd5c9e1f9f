// Where each host keeps its hooks, and how an entry is spelled there.
import { join } from "node:path";
import { BRIDGE_MARK } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import { type Environment, homeDir, realFolder } from "../core/places.ts";
import type { HostName } from "../dialects/hosts/index.ts";

export const INSTALL_SCOPES = ["user", "project"] as const;
export type InstallScope = (typeof INSTALL_SCOPES)[number];

export interface Site {
  projectDir: string;
  env: Environment;
}

/** There, what looks like a project's settings is the user's. */
export function isHome({ projectDir, env }: Site): boolean {
  return projectDir === realFolder(homeDir(env));
}

export interface Layout {
  folder: string;
  file: string;
  /** Where the user's folder is, if a variable has moved it. */
  movedTo?(env: Environment): string | undefined;
  /** The keys that lead to the object of events. */
  eventsAt: readonly string[];
  ignoreCase?: true;
  /** Whether identical entries in the user's and the project's settings both run. */
  runsTwice?: true;
  /** How long the host can be made to wait. The default leaves room for a hook's longest default timeout. */
  waitSeconds?(hostEvent: string): number | undefined;
  /** One item of an event's list. */
  item(command: string, seconds: number, hostEvent: string): JsonObject;
}

const named = (command: string, timeout: number): JsonObject => ({
  hooks: [{ name: BRIDGE_MARK, type: "command", command, timeout }],
});

export const LAYOUTS: Readonly<Record<HostName, Layout>> = {
  claude: {
    folder: ".claude",
    file: "settings.json",
    movedTo: (env) => env.CLAUDE_CONFIG_DIR,
    eventsAt: ["hooks"],
    waitSeconds: (hostEvent) => (hostEvent === "SessionEnd" ? 60 : undefined),
    // For what the command cannot report itself: that it was killed, or that there is no `node` to run it.
    item: (command, timeout, hostEvent) => ({
      hooks: [{ type: "command", command, timeout, ...(hostEvent === "PreToolUse" && { onFailure: "block" }) }],
    }),
  },
  gemini: {
    folder: ".gemini",
    file: "settings.json",
    movedTo: (env) => env.GEMINI_CLI_HOME && join(env.GEMINI_CLI_HOME, ".gemini"),
    eventsAt: ["hooks"],
    item: (command, seconds) => named(command, seconds * 1000),
  },
  qwen: {
    folder: ".qwen",
    file: "settings.json",
    movedTo: (env) => env.QWEN_HOME,
    eventsAt: ["hooks"],
    // After a minute it lets the tool run, whatever the timeout says. On a batch it waits for less.
    waitSeconds: (hostEvent) => (hostEvent === "PostToolBatch" ? 15 : 60),
    item: named,
  },
  codely: {
    folder: ".codely-cli",
    file: "settings.json",
    eventsAt: ["hooks"],
    item: (command, seconds) => named(command, seconds * 1000),
  },
  dotcraft: {
    folder: ".craft",
    file: "hooks.json",
    eventsAt: ["hooks"],
    ignoreCase: true,
    runsTwice: true,
    waitSeconds: (hostEvent) => (hostEvent === "SessionEnd" ? 5 : undefined),
    // Only a rewake can send it back to work.
    item: (command, timeout, hostEvent) => ({
      hooks: [{ type: "command", command, timeout, ...(hostEvent === "Stop" && { asyncRewake: true }) }],
    }),
  },
  "dotcraft-events": {
    folder: ".craft",
    file: "config.json",
    eventsAt: ["Hooks", "Events"],
    ignoreCase: true,
    runsTwice: true,
    item: (command, timeoutSeconds) => ({ name: BRIDGE_MARK, type: "command", command, matcher: "", timeoutSeconds }),
  },
};

export function waitSecondsOf(host: HostName, hostEvent: string): number {
  return LAYOUTS[host].waitSeconds?.(hostEvent) ?? 620;
}

/** Ours. The margin covers Node's start, and the client's own last resort. */
export function deadlineOf(host: HostName, hostEvent: string): number {
  return Math.max(waitSecondsOf(host, hostEvent) - 5, 3);
}

export function settingsFileOf(host: HostName, scope: InstallScope, { projectDir, env }: Site): string {
  const { folder, file, movedTo } = LAYOUTS[host];
  return join(scope === "project" ? join(projectDir, folder) : movedTo?.(env) || join(homeDir(env), folder), file);
}
