import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { createHandler } from "../../src/handlers/command/index.ts";
import type { Scratch } from "../support/scratch.ts";

export const until = (check: () => unknown) =>
  vi.waitFor(() => expect(check()).toBeTruthy(), { timeout: 30_000, interval: 10 });

function stateOf(pid: number | string) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return { alive: state !== "Z", asleep: state === "S", parent: Number(parent) };
  } catch {
    return undefined;
  }
}

export const isAlive = (pid: number | string) => stateOf(pid)?.alive ?? false;

export function childrenOf(parent: number) {
  return readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && stateOf(pid)?.parent === parent && isAlive(pid));
}

/** The children of this process that wait in a project. */
export function standbysIn(project: string) {
  return childrenOf(process.pid).filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`\0PROJECT_DIR=${project}\0`);
    } catch {
      return false;
    }
  });
}

/** A command handler, called as the engine would call it. */
export function handlerIn(t: Scratch, { standbys = false } = {}) {
  const handler = createHandler({ standbys });
  onTestFinished(() => handler.close());

  function callOf(command: string, options: any = {}) {
    const { json = '{"n":1}', timeoutMs = 30_000, cwd = t.project, inherited, signal, ...spec } = options;
    const paths = { PROJECT_DIR: t.project };
    const handler = { type: "command", command, env: {}, quotedPlaceholders: true, followsCwd: false, ...spec };
    const env = {
      ...t.env,
      PATH: `${t.env.PATH.split(":")[0]}:/usr/bin:${t.env.PATH}`,
      ...paths,
      ...inherited,
      ...handler.env,
    };
    return {
      hook: { event: "BeforeTool", handler, paths, timeoutMs },
      projectDir: t.project,
      cwd,
      env,
      json,
      signal,
    } as any;
  }

  /** Resolves once a standby for the command has reached its gate. */
  async function prepare(command: string, options?: any) {
    const before = standbysIn(t.project);
    handler.prepare?.(callOf(command, options));
    const started = () => standbysIn(t.project).find((pid) => !before.includes(pid));
    await until(started);
    const pid = String(started());
    for (let calm = 0; calm < 4 && isAlive(pid); await sleep(10)) calm = stateOf(pid)?.asleep ? calm + 1 : 0;
    return Number(pid);
  }

  const run = (command: string, options?: any): Promise<any> => handler.run(callOf(command, options));
  return { handler, callOf, prepare, run };
}
