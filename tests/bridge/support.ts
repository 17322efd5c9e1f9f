// Stands in for a host: finds the installed command in its settings, and runs it as that host would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "jsonc-parser";
import { expect, vi } from "vitest";
import type { HostName } from "../../src/dialects/hosts/index.ts";
import { command, group, type Scratch, scratch } from "../support/scratch.ts";
import { GUARDS } from "./guards.ts";

export const HOST_NAMES: HostName[] = ["claude", "gemini", "qwen", "codely", "dotcraft", "dotcraft-events"];

export const PRE_TOOL = {
  claude: "PreToolUse",
  gemini: "BeforeTool",
  qwen: "PreToolUse",
  codely: "BeforeTool",
  dotcraft: "PreToolUse",
  "dotcraft-events": "BeforeToolCall",
};

/** DotCraft's `hooks.json` payloads spell every field twice. */
export function bothSpellings(fields: object) {
  const camel = (key: string) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return { ...fields, ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [camel(key), value])) };
}

export function payloadOf(host: HostName, event: string, fields: object, cwd = "/work"): any {
  const common = { session_id: "s1", cwd, hook_event_name: event };
  if (host === "dotcraft-events") return { event, workspace: cwd, sessionId: "s1", ...fields };
  if (host === "dotcraft") return bothSpellings({ ...common, source: "workspace", tool_input: {}, ...fields });
  const timestamp = host === "claude" ? {} : { timestamp: new Date().toISOString() };
  const mode = host === "claude" || host === "qwen" ? { permission_mode: "default" } : {};
  return { ...common, transcript_path: "", ...timestamp, ...mode, ...fields };
}

export function shellFields(host: HostName, line: string) {
  const args = { command: line };
  if (host === "dotcraft-events") return { toolName: "Exec", arguments: args };
  if (host === "dotcraft") return { tool_name: "Bash", tool_args: args, tool_input: args };
  return { tool_name: host === "claude" ? "Bash" : "run_shell_command", tool_input: args };
}

export function installedCommands(box: Scratch, host: HostName, user = false): Record<string, string> {
  const settings = parse(box.read(`${user ? "~/" : ""}${GUARDS[host].file}`).replace("\uFEFF", ""));
  const events = Object.entries<any>(settings.hooks ?? settings.Hooks.Events).filter(([, list]) => Array.isArray(list));
  const commands = events.flatMap(([event, items]) =>
    items.flatMap((item: any) => item.hooks ?? item).map((handler: any) => [event, handler.command]),
  );
  return Object.fromEntries(commands.filter(([, line]) => line.includes("hookrail-bridge")));
}

export interface CallOptions {
  env?: Record<string, string>;
  user?: boolean;
  cwd?: string;
  stdin?: string;
  /** Takes the place of the deadline in the command. */
  seconds?: number;
}

export function startCall(box: Scratch, host: HostName, event: string, fields: object, options: CallOptions = {}) {
  const installed = installedCommands(box, host, options.user)[event];
  const line = installed.replace(/(?<=^set -- \S+ \S+ )\d+/, (seconds) => String(options.seconds ?? seconds));
  const [shell, ...flags] = host === "claude" ? ["/bin/sh"] : ["bash", "--norc"];
  const child = spawn(shell, [...flags, "-c", line], {
    cwd: options.cwd ?? box.project,
    env: { ...box.env, CLAUDE_PROJECT_DIR: box.project, ...options.env },
  });
  child.stdin.on("error", () => {}).end(options.stdin ?? JSON.stringify(payloadOf(host, event, fields, box.project)));
  const answer = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { child, answer: answer.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })) };
}

export const call = (...args: Parameters<typeof startCall>) => startCall(...args).answer;

export const callShell = (box: Scratch, host: HostName, line: string, options?: CallOptions) =>
  call(box, host, PRE_TOOL[host], shellFields(host, line), options);

export const PASSED = { stdout: "", stderr: "", code: 0 };
export const denied = (reason: string) => ({ code: 2, stderr: expect.stringContaining(reason) });

export async function install(box: Scratch, ...args: string[]) {
  const result = await box.cli(["install", ...args]);
  expect(result, result.stdout).toMatchObject({ stderr: "", code: 0 });
  return result.stdout;
}

/** Writes one hook per event into our own file. */
export function writeHooks(box: Scratch, lines: Record<string, string>, file = ".hookrail/settings.json") {
  const events = Object.entries(lines).map(([event, line]) => [event, [group(undefined, command(line))]]);
  box.write(file, { hooks: Object.fromEntries(events) });
}

export const REFUSES_RM = "if grep -q 'rm -rf'; then echo 'no rm' >&2; exit 2; fi";

/** A trusted project with these hooks, installed in the host. */
export async function bridged(host: HostName, lines: Record<string, string> = { BeforeTool: REFUSES_RM }) {
  const box = scratch();
  writeHooks(box, lines);
  await box.trust();
  await install(box, host);
  return box;
}

export const runDir = (box: Scratch) => box.path("~/.hookrail/bridge/run");

export function residentPid(box: Scratch): number | undefined {
  const pointer = existsSync(runDir(box)) && readdirSync(runDir(box)).find((name) => /@[^.]*$/.test(name));
  return pointer ? Number(/ (\d+)-/.exec(readFileSync(join(runDir(box), pointer), "utf8"))?.[1]) : undefined;
}

export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Waits for a resident other than `previous` to be serving. */
export function resident(box: Scratch, previous?: number) {
  return eventually(() => {
    const pid = residentPid(box);
    if (pid === undefined || pid === previous) throw new Error("No new resident is serving.");
    return pid;
  });
}

export function isRunning(pid: number) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}
