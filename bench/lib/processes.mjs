// What Linux tells of a process and its children.
import { readdirSync, readFileSync } from "node:fs";

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export const isAlive = (pid) => /^State:\s+[^Z\s]/m.test(read(pid, "status"));

/** Zombies included: one that is never reaped is a leak too. */
export const childrenOf = (pid) => read(pid, `task/${pid}/children`).split(" ").filter(Boolean);

export const openDescriptors = () => readdirSync("/proc/self/fd").length;

/** Proportional set size: pages that processes share, such as the interpreter's code, are split between them. */
export function megabytesOf(pids) {
  return pids.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0), 0) / 1024;
}
