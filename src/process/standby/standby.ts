import type { Socket } from "node:net";
import { Child, type Finished, type Job } from "../child.ts";
import { forgetGroup, killGroup } from "../groups.ts";
import { CONTROL_FD, GO, PIPES_SHARED, REHEARSAL_FD, REHEARSE, STALE } from "./control.ts";
import type { Gated } from "./route.ts";

const REPORT: RegExp = new RegExp(`^([02]${PIPES_SHARED}?|${STALE})$`);

/** An interpreter that has started and waits at its gate. It serves one job, so every run is a fresh process. */
export class Standby {
  readonly child: Child;
  readonly megabytes: number;
  readonly #control: Socket | undefined;
  readonly #gone: Promise<unknown>;
  /** Whether the gate took all that it was sent. A socket that is closed on unread input resets its peer. */
  readonly #heard: Promise<boolean>;
  #report: string | undefined;
  #canRehearse: boolean;
  #used = false;

  constructor({ gate, invocation }: Gated) {
    this.child = new Child(invocation, gate.talks ? 2 : 1);
    this.megabytes = gate.megabytes;
    this.#canRehearse = gate.talks ?? false;
    this.#control = this.child.pipes[CONTROL_FD];
    this.#gone = new Promise((resolve) => this.child.process.on("exit", resolve).on("error", resolve));
    void this.#gone.then(() => this.#used || this.dismiss());
    this.#heard = new Promise((resolve) => this.#control?.on("close", (hadError) => resolve(!hadError)));
    this.#control?.on("data", (report: Buffer) => this.#onReport(report.toString()));
  }

  get waiting(): boolean {
    return !this.child.concluded && this.#control?.writable === true;
  }

  /** Spends CPU now to answer sooner later. */
  rehearse(): void {
    if (!this.#canRehearse) return;
    this.#canRehearse = false;
    this.child.pipes[REHEARSAL_FD]?.resume().end('{"rehearsal":[true]}');
    this.#control?.write(REHEARSE);
  }

  /** Undefined if the process never passed its gate, so that none of the hook has run. */
  async run(job: Job): Promise<Finished | undefined> {
    this.#used = true;
    const finished = await this.child.run(job, () => this.#control?.write(GO));
    const doubtful = finished.kind === "signalled" || (finished.kind === "exited" && this.#report === undefined);
    if (doubtful) this.#control?.ref();
    const ran = doubtful ? await this.#heard : finished.kind !== "not-started";
    setImmediate(() => this.#closePipes(CONTROL_FD));
    return ran && this.#report !== STALE ? finished : undefined;
  }

  /** For one that was never used. Resolves when it is gone, and does not hold the host open for that. */
  dismiss(): Promise<unknown> {
    const { pid } = this.child.process;
    if (pid !== undefined) (this.child.concluded ? forgetGroup : killGroup)(pid);
    this.#closePipes(0);
    return this.#gone;
  }

  #onReport(report: string): void {
    if (!REPORT.test(report)) return;
    this.#report = report;
    const ending = { kind: "exited", code: Number.parseInt(report, 10) } as const;
    if (report.endsWith(PIPES_SHARED)) this.child.conclude(ending);
    else this.child.concludeWithOutput(ending);
  }

  #closePipes(from: number): void {
    for (const pipe of this.child.pipes.slice(from)) pipe.destroy();
  }
}
