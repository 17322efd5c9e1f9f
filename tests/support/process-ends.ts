import { expect } from "vitest";

/** For `expect.poll` on a busy machine. */
export const SLOW = { timeout: 20_000 };

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const processEnds = (pid: number) => expect.poll(() => isAlive(pid), SLOW).toBe(false);
