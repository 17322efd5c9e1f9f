// Every child leads a process group. A small shell process, the reaper, ends the groups that are left when its
// stdin closes. That covers every way in which a host can die, SIGKILL included, with no signal handler in the host.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";

export const IS_WINDOWS: boolean = process.platform === "win32";

export const KILL_AFTER_MS: number = 500;
const REAPER_IDLE_MS: number = 10_000;
// Each line of input lists the live groups. The last whole line counts.
const REAPER_SCRIPT: string = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups; sleep ${KILL_AFTER_MS / 1000}; kill -s KILL -- $groups`;

const groups: Set<number> = new Set();
let reaper: ChildProcess | undefined;
let untold: NodeJS.Immediate | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** Has the group ended if the host dies. On Windows, Node's own job object does that. */
export function watchGroup(pid: number): void {
  if (IS_WINDOWS) return;
  groups.add(pid);
  reaper ??= startReaper();
  tellReaper();
}

/** Whatever is left of the group may outlive the host. */
export function forgetGroup(pid: number): void {
  // Waking the reaper can wait until the caller has its answer, but not past the host's exit.
  if (groups.delete(pid)) untold ??= setImmediate(tellReaper);
}

/** TERM now, and KILL for whatever ignores it. */
export function endGroup(pid: number): void {
  if (IS_WINDOWS) {
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    spawn(taskkill, ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", () => {});
  } else if (signalGroup(pid, "SIGTERM")) {
    setTimeout(killGroup, KILL_AFTER_MS, pid).unref();
  } else {
    forgetGroup(pid);
  }
}

export function killGroup(pid: number): void {
  signalGroup(pid, "SIGKILL");
  forgetGroup(pid);
}

/** Lets the reaper go, if it has nothing to watch. */
export async function dismissReaper(): Promise<void> {
  const leaving = reaper;
  if (groups.size > 0 || !leaving) return;
  reaper = undefined;
  leaving.ref();
  leaving.stdin?.end("\n");
  await new Promise((resolve) => leaving.on("exit", resolve).on("error", resolve));
}

/** Whether the group still has a member. */
function signalGroup(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

function tellReaper(): void {
  clearImmediate(untold);
  untold = undefined;
  idleTimer = idleTimer?.refresh() ?? setTimeout(dismissReaper, REAPER_IDLE_MS).unref();
  reaper?.stdin?.write(`${Array.from(groups, (pid) => -pid).join(" ")}\n`);
}

function startReaper(): ChildProcess {
  const started = spawn("/bin/sh", ["-c", REAPER_SCRIPT, "hookrail-reaper"], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  process.off("exit", tellReaper).on("exit", tellReaper);
  const onGone = (): void => {
    if (reaper === started) reaper = undefined;
  };
  started.on("error", onGone).on("exit", onGone).unref();
  (started.stdin as Socket | undefined)?.on("error", onGone).unref();
  return started;
}
