import { failed } from "../../core/outcome.ts";
import type { Environment } from "../../core/places.ts";
import { aborted, timedOut } from "../deadline.ts";
import { MAX_LOG_CHARACTERS, type ModuleOutcome, type WorkerMessage, withLog } from "./messages.ts";
import { stampOf } from "./stamp.ts";
import { Vigil } from "./vigil.ts";
import { WorkerProcess, type WorkerSpec } from "./worker-process.ts";

/** How long a module may go on loading after the call that wanted it has given up. */
const SPARE_LOAD_MS: number = 10_000;

export interface ModuleCall {
  event: string;
  /** The payload. */
  json: string;
  env: Environment;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** One loaded copy of a module. It takes one call at a time, so a hang or a crash costs that call alone. */
export class ModuleWorker {
  loaded: boolean = false;
  /** Whether it died without having seen the last call, which can therefore be made again. */
  missedCall: boolean = false;
  readonly #process: WorkerProcess;
  readonly #stamps: Map<string, string | undefined>;
  readonly #vigil: Vigil | undefined;
  #alive: boolean = true;
  #env: Environment;
  #log: string = "";
  #pending: { call: ModuleCall; settle(outcome: ModuleOutcome): void } | undefined;
  #loadTimer: NodeJS.Timeout | undefined;

  /** Throws for some failures to start, such as a NUL in a variable; the others come back from `run`. */
  constructor(spec: WorkerSpec) {
    this.#env = spec.env;
    this.#stamps = new Map([[spec.path, stampOf(spec.path)]]);
    this.#process = new WorkerProcess(spec, {
      onMessage: (message) => this.#receive(message),
      onExit: (outcome) => {
        this.missedCall = this.#process.channel?.unread === true && this.#alive;
        this.#die(outcome);
      },
    });
    this.#vigil = this.#process.channel && new Vigil(this.#process.channel, () => this.#pending !== undefined);
  }

  /** Whether it is running, and none of the module's files has changed since it loaded them. */
  isCurrent(): boolean {
    if (!this.#alive) return false;
    for (const [path, stamp] of this.#stamps) if (stampOf(path) !== stamp) return false;
    return true;
  }

  /** Has it wake while the host is still making up a call. None of the module's code runs. */
  rouse(): void {
    if (this.loaded) this.#vigil?.rouse();
  }

  run(call: ModuleCall): Promise<ModuleOutcome> {
    if (call.signal?.aborted) return Promise.resolve(aborted());
    // First, so that the worker wakes while the rest is set up.
    if (this.loaded) this.#send(call);
    this.#vigil?.onCall();
    return new Promise((resolve) => {
      const giveUp = (outcome: ModuleOutcome): void => {
        if (this.#pending?.call !== call) return;
        if (this.loaded) this.#die(outcome);
        else this.#loadOnWithout(outcome);
      };
      const onAbort = (): void => giveUp(aborted());
      // A host that was busy finds its timers due before it has seen what arrived in time, so it looks once more.
      const timer = setTimeout(() => setImmediate(giveUp, timedOut(call.timeoutMs)), call.timeoutMs);
      const settle = (outcome: ModuleOutcome): void => {
        this.#pending = undefined;
        clearTimeout(timer);
        call.signal?.removeEventListener("abort", onAbort);
        resolve(withLog(outcome, this.#log));
        this.#log = "";
      };
      call.signal?.addEventListener("abort", onAbort);
      this.#pending = { call, settle };
    });
  }

  /** Resolves when the process has gone. A call in progress is aborted. */
  close(): Promise<void> {
    if (this.#pending || !this.loaded) this.#die(aborted());
    this.#alive = false;
    return this.#process.dismiss();
  }

  #send({ event, json, env }: ModuleCall): void {
    const newEnv = env === this.#env ? "" : `,"env":${JSON.stringify(env)}`;
    this.#env = env;
    this.#process.channel?.send(`{"event":"${event}","payload":${json}${newEnv}}`);
  }

  #receive(message: WorkerMessage): void {
    if (message.kind === "log") this.#log = (this.#log + message.text).slice(0, MAX_LOG_CHARACTERS);
    else if (message.kind === "crashed") this.#die(message.outcome);
    else if (message.kind === "ready") this.#onReady(message.imports);
    else this.#pending?.settle(message);
  }

  #onReady(imports: readonly string[]): void {
    this.loaded = true;
    clearTimeout(this.#loadTimer);
    for (const path of imports) if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
    if (this.#pending) this.#send(this.#pending.call);
  }

  /** Were it ended instead, a module that takes longer to load than a call may last would never get to answer. */
  #loadOnWithout(outcome: ModuleOutcome): void {
    this.#loadTimer ??= setTimeout(() => this.#die(failed("timeout", "took too long to load")), SPARE_LOAD_MS).unref();
    this.#pending?.settle(outcome);
  }

  #die(outcome: ModuleOutcome): void {
    this.#alive = false;
    clearTimeout(this.#loadTimer);
    this.#process.kill();
    this.#pending?.settle(outcome);
  }
}
