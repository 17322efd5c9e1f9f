// Bounds the processes that compete for the CPU, so that a flood of events cannot make each of them time out.
import { availableParallelism } from "node:os";

export const CORES: number = availableParallelism();
export const SLOTS: number = Math.max(16, 4 * CORES);
export const MAX_PROCESSES: number = Math.max(256, SLOTS);
/** If no process ends for this long, the oldest is taken to be waiting, perhaps for one in the queue. */
const STALL_MS: number = 150;

export type Release = () => void;

/** Oldest first. A process that has given up its slot still counts in `running`. */
const holders: Set<Release> = new Set();
const queue: Set<() => void> = new Set();
let running: number = 0;
let stallTimer: NodeJS.Timeout | undefined;

export function takeFreeSlot(): Release | undefined {
  return queue.size === 0 && hasRoom() ? occupy() : undefined;
}

/** First come, first served. Resolves to undefined on abort. */
export function waitForSlot(signal: AbortSignal | undefined): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const admit = (): void => {
      signal?.removeEventListener("abort", leave);
      resolve(occupy());
    };
    const leave = (): void => {
      queue.delete(admit);
      resolve(undefined);
    };
    signal?.addEventListener("abort", leave, { once: true });
    queue.add(admit);
    stallTimer ??= setTimeout(onStall, STALL_MS);
  });
}

function hasRoom(): boolean {
  return holders.size < SLOTS && running < MAX_PROCESSES;
}

function occupy(): Release {
  const release = (): void => {
    running--;
    holders.delete(release);
    admitNext();
  };
  running++;
  holders.add(release);
  return release;
}

function onStall(): void {
  const [oldest] = holders;
  if (oldest) holders.delete(oldest);
  admitNext();
}

function admitNext(): void {
  for (const admit of queue) {
    if (!hasRoom()) break;
    queue.delete(admit);
    admit();
  }
  clearTimeout(stallTimer);
  stallTimer = queue.size > 0 ? setTimeout(onStall, STALL_MS) : undefined;
}
