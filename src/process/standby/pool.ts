// Decides which commands have a standby, and when one is started.
import { type Command, type Route, routeOf } from "./route.ts";
import { Standby } from "./standby.ts";

/** For all pools of this process together. */
const BUDGET_MEGABYTES: number = 132;
const UNUSED_MS: number = 120_000;
const MAX_SEATS: number = 256;
/** A standby whose command ran this recently is not displaced, or commands that take turns would displace each other. */
const RECENT_MS: number = 5000;

let spentMegabytes: number = 0;

/** One command's place in the pool. */
export interface Seat {
  command: Command;
  route: Route;
  standby?: Standby | undefined;
  /** Whether the next lull should bring it a standby. */
  wanted: boolean;
  ranAt: number;
  expiry: NodeJS.Timeout;
}

export class Pool {
  /** Least recently used first. */
  readonly #seats: Map<string, Seat> = new Map();

  /** The seat for a command, with a route that holds now. Equal commands have equal keys. */
  seat(key: string, command: Command): Seat {
    const known = this.#seats.get(key);
    if (known) this.#revise(known);
    const seat = known ?? this.#newSeat(key, command);
    this.#seats.delete(key);
    this.#seats.set(key, seat);
    seat.expiry.refresh();
    return seat;
  }

  take(seat: Seat): Standby | undefined {
    if (!seat.standby?.waiting) void this.#vacate(seat);
    return this.#release(seat);
  }

  /** Starts one missing standby, the most recently used first. False if there was nothing to do. */
  refillOne(): boolean {
    const seat = [...this.#seats.values()].findLast(({ wanted }) => wanted);
    if (!seat) return false;
    seat.wanted = false;
    this.#fill(seat);
    seat.standby?.rehearse();
    return true;
  }

  /** Starts a standby that will not rehearse before the next lull. */
  fillNow(key: string): void {
    const seat = this.#seats.get(key);
    if (seat) this.#fill(seat);
  }

  async close(): Promise<void> {
    for (const { standby } of this.#seats.values()) standby?.child.process.ref();
    await Promise.all([...this.#seats.keys()].map((key) => this.#remove(key)));
  }

  #fill(seat: Seat): void {
    this.#revise(seat);
    const { gated } = seat.route;
    if (seat.standby || !gated || !this.#makeRoom(seat, gated.gate.megabytes)) return;
    try {
      seat.standby = new Standby(gated);
      spentMegabytes += seat.standby.megabytes;
    } catch {
      // The cold run will meet the same error, and report it.
    }
  }

  #newSeat(key: string, command: Command): Seat {
    const [oldest] = this.#seats.keys();
    if (oldest !== undefined && this.#seats.size >= MAX_SEATS) void this.#remove(oldest);
    const expiry = setTimeout(() => void this.#remove(key), UNUSED_MS).unref();
    return { command, route: routeOf(command), wanted: false, ranAt: -Infinity, expiry };
  }

  #revise(seat: Seat): void {
    if (seat.route.isCurrent()) return;
    void this.#vacate(seat);
    seat.route = routeOf(seat.command);
  }

  /** Only a command that has really run may displace another. */
  #makeRoom(seat: Seat, megabytes: number): boolean {
    for (const other of this.#seats.values()) {
      if (spentMegabytes + megabytes <= BUDGET_MEGABYTES) break;
      if (other.ranAt < seat.ranAt - RECENT_MS) void this.#vacate(other);
    }
    return spentMegabytes + megabytes <= BUDGET_MEGABYTES;
  }

  #remove(key: string): Promise<unknown> | undefined {
    const seat = this.#seats.get(key);
    this.#seats.delete(key);
    clearTimeout(seat?.expiry);
    return seat && this.#vacate(seat);
  }

  #vacate(seat: Seat): Promise<unknown> | undefined {
    return this.#release(seat)?.dismiss();
  }

  #release(seat: Seat): Standby | undefined {
    const { standby } = seat;
    seat.standby = undefined;
    spentMegabytes -= standby?.megabytes ?? 0;
    return standby;
  }
}
