import { spawnSync } from "node:child_process";
import type { Scratch } from "./scratch.ts";

/** Runs Node in the project, where no file may grow past so many blocks of 512 bytes. */
export function onFullDisk(t: Scratch, blocks: number, args: string[], { input = "", env = {} } = {}) {
  const line = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, ...args];
  return spawnSync("sh", line, { cwd: t.project, env: { ...t.env, ...env }, input, encoding: "utf8" });
}
