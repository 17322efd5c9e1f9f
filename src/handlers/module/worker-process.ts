import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { messageOf } from "../../core/errors.ts";
import { asObject, tryParseJson } from "../../core/json.ts";
import { failed } from "../../core/outcome.ts";
import { type Environment, runtimeFile } from "../../core/places.ts";
import { endGroup, forgetGroup, IS_WINDOWS, KILL_AFTER_MS, watchGroup } from "../../process/groups.ts";
import { CHANNEL_FD, MAX_LOG_CHARACTERS, type ModuleOutcome, type WorkerMessage } from "./messages.ts";
import { WorkerChannel } from "./worker-channel.ts";

/** How long the last words of a worker may trail its exit. */
const TRAILING_MS: number = 50;

export interface WorkerSpec {
  path: string;
  /** If present, the file is loaded only while it still has this stamp. */
  trustedStamp?: string | undefined;
  cwd: string;
  env: Environment;
}

export interface WorkerListener {
  onMessage(message: WorkerMessage): void;
  onExit(outcome: ModuleOutcome): void;
}

/** A worker's process and its channel. It never keeps the host alive, and ends when the host does. */
export class WorkerProcess {
  /** Absent if the host has run out of descriptors. */
  readonly channel: WorkerChannel | undefined;
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  #stderr: string = "";
  #killed: boolean = false;

  constructor({ path, trustedStamp, cwd, env }: WorkerSpec, listener: WorkerListener) {
    // Without the flag, V8 keeps no inline caches for a function until it has run many times.
    const args = [
      "--no-lazy-feedback-allocation",
      runtimeFile("module-worker.cjs"),
      path,
      ...(trustedStamp === undefined ? [] : [trustedStamp]),
    ];
    const child = spawn(process.execPath, args, {
      cwd,
      // In an Electron host, execPath is the application.
      env: process.versions.electron ? { ...env, ELECTRON_RUN_AS_NODE: "1" } : env,
      stdio: ["ignore", "ignore", "pipe", "overlapped"],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    this.#child = child;
    if (child.pid !== undefined) watchGroup(child.pid);
    child.unref();

    const pipes = (child.stdio ?? []) as unknown as (Socket | undefined)[];
    const garbled = (): void =>
      listener.onMessage({ kind: "crashed", outcome: failed("bad-output", `wrote to descriptor ${CHANNEL_FD}`) });
    const onLine = (line: string): void => {
      const message = asObject(tryParseJson(line));
      if (typeof message?.kind === "string") listener.onMessage(message as WorkerMessage);
      else garbled();
    };
    this.channel = pipes[CHANNEL_FD] && new WorkerChannel(pipes[CHANNEL_FD], onLine, garbled);
    const keepTail = (text: string): void => {
      this.#stderr = (this.#stderr + text).slice(-MAX_LOG_CHARACTERS);
    };
    pipes[2]?.setEncoding("utf8").on("data", keepTail).on("error", garbled).unref();

    this.#exited = this.#ending().then((outcome) => {
      if (child.pid !== undefined && !this.#killed) forgetGroup(child.pid);
      for (const pipe of pipes) pipe?.destroy();
      listener.onExit(outcome.kind === "failed" ? { ...outcome, stderr: this.#stderr } : outcome);
    });
  }

  /** Ends it, with whatever it has started. */
  kill(): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid === undefined || this.#killed || exitCode !== null || signalCode !== null) return;
    this.#killed = true;
    endGroup(pid);
  }

  /** Asks it to go, insists if it does not, and resolves when it has. */
  async dismiss(): Promise<void> {
    this.#child.ref();
    this.channel?.end();
    const timer = setTimeout(() => this.kill(), KILL_AFTER_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  #ending(): Promise<ModuleOutcome> {
    return new Promise((resolve) => {
      this.#child.on("error", (error) => resolve(failed("not-started", `could not start: ${messageOf(error)}`)));
      this.#child.on("exit", (code, signal) => {
        const outcome =
          code === null
            ? failed("killed", `was killed by ${signal}`)
            : failed("exit-code", `exited with code ${code} instead of returning an answer`);
        const timer = setTimeout(resolve, TRAILING_MS, outcome);
        this.#child.on("close", () => {
          clearTimeout(timer);
          resolve(outcome);
        });
      });
    });
  }
}
