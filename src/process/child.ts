import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Environment } from "../core/places.ts";
import { endGroup, forgetGroup, IS_WINDOWS, KILL_AFTER_MS, watchGroup } from "./groups.ts";
import { Output } from "./output.ts";

export interface Invocation {
  program: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment. */
  env: Environment;
  argv0?: string;
  /** On Windows: the arguments are already quoted, as cmd.exe needs. */
  verbatim?: boolean;
}

export interface Job {
  stdin?: string;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Whether its output is known to pass through another process, as with `exec > >(tee log)`. */
  relaysOutput?: boolean;
}

export type Ending =
  | { kind: "exited"; code: number }
  | { kind: "signalled"; signal: string }
  | { kind: "timed-out" | "aborted" }
  /** `code` if it went on to exit. */
  | { kind: "too-much-output"; code?: number }
  | { kind: "not-started"; error: unknown };

export type Finished = Ending & { stdout: string; stderr: string };

/** How long output may trail the exit, if something still holds the pipes. */
const TRAILING_OUTPUT_MS: number = 50;
const RELAYED_OUTPUT_MS: number = 1000;

function endedItself({ kind }: Ending): boolean {
  return kind === "exited" || kind === "signalled";
}

/** A process in a group of its own, good for one job. Only a job in progress keeps the host alive. */
export class Child {
  readonly process: ChildProcess;
  readonly #outputs: Output[];
  #ending: Ending | undefined;
  #onChange: (() => void) | undefined;

  /** Throws for some failures to start, such as a NUL in an argument; the others come back from `run`. */
  constructor({ program, args, cwd, env, argv0, verbatim }: Invocation, extraPipes: number = 0) {
    this.process = spawn(program, args, {
      cwd,
      env,
      argv0,
      stdio: Array<"pipe">(3 + extraPipes).fill("pipe"),
      detached: !IS_WINDOWS,
      windowsHide: true,
      windowsVerbatimArguments: verbatim,
    });
    this.process.on("error", (error) => this.conclude({ kind: "not-started", error }));
    this.process.on("exit", (code, signal) => {
      this.conclude(code === null ? { kind: "signalled", signal: String(signal) } : { kind: "exited", code });
    });
    if (this.process.pid !== undefined) watchGroup(this.process.pid);
    this.process.unref();
    // A hook need not read its input, so a broken pipe is no error.
    for (const pipe of this.pipes) pipe.on("error", () => {}).unref();
    this.#outputs = this.pipes.slice(1, 3).map((pipe) => new Output(pipe, () => this.#onChange?.()));
  }

  /** By descriptor. Empty if the host has run out of descriptors. */
  get pipes(): Socket[] {
    return (this.process.stdio ?? []) as unknown as Socket[];
  }

  /** For a process that is known to write no more, and to share its pipes with nobody. */
  concludeWithOutput(ending: Ending): void {
    this.#ending ??= ending;
    // What it wrote before it said so is read in this same turn of the event loop.
    setImmediate(() => {
      for (const output of this.#outputs) output.ended = true;
      this.#onChange?.();
    });
  }

  get concluded(): boolean {
    return this.#ending !== undefined;
  }

  /** The first ending counts. */
  conclude(ending: Ending): void {
    if (this.#ending) return;
    this.#ending = ending;
    this.#onChange?.();
  }

  /** `onFed` is called as soon as there is input to read. */
  run({ stdin = "", timeoutMs, signal, relaysOutput }: Job, onFed?: () => void): Promise<Finished> {
    const [input] = this.pipes;
    input?.write(stdin);
    onFed?.();
    // `end` would hold the end of input back until the next turn of the event loop.
    if (input?.writableLength === 0) input.destroy();
    else input?.end();
    return new Promise((resolve) => {
      let trailing: NodeJS.Timeout | undefined;
      const finish = (ending: Ending): void => {
        if (!this.#onChange) return;
        this.#onChange = undefined;
        clearTimeout(deadline);
        clearTimeout(trailing);
        signal?.removeEventListener("abort", onAbort);
        const [stdout = "", stderr = ""] = this.#outputs.map((output) => output.take());
        const tooMuch = ending.kind === "exited" && this.#outputs.some((output) => output.overflowed);
        resolve({ ...(tooMuch ? { kind: "too-much-output", code: ending.code } : ending), stdout, stderr });
        this.#letGo(ending);
      };
      const onAbort = (): void => finish({ kind: "aborted" });
      // A host that was busy finds its timers due before it has seen what arrived in time, so it looks once more.
      const finishAfter = (ms: number): NodeJS.Timeout =>
        setTimeout(() => setImmediate(() => finish(this.#ending ?? { kind: "timed-out" })), ms);
      const deadline = finishAfter(timeoutMs);
      signal?.addEventListener("abort", onAbort);
      this.#onChange = () => {
        if (this.#outputs.some((output) => output.runaway)) return finish({ kind: "too-much-output" });
        if (!this.#ending) return;
        if (!endedItself(this.#ending) || this.#outputs.every((output) => output.ended)) finish(this.#ending);
        else trailing ??= finishAfter(relaysOutput ? RELAYED_OUTPUT_MS : TRAILING_OUTPUT_MS);
      };
      this.#onChange();
    });
  }

  #letGo(ending: Ending): void {
    const { pid } = this.process;
    if (pid !== undefined && endedItself(ending)) {
      forgetGroup(pid);
      for (const output of this.#outputs) output.handOver();
      this.pipes[0]?.destroy();
      return;
    }
    if (pid !== undefined) endGroup(pid);
    // The pipes stay open a moment, so that a handler for TERM can print without dying of SIGPIPE.
    setTimeout(() => this.pipes.map((pipe) => pipe.destroy()), KILL_AFTER_MS).unref();
  }
}
