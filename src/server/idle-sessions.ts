import type { Hooks, Session } from "../engine/api.ts";
import { MAX_SESSIONS } from "./rpc-sessions.ts";

/** Sessions that open on first use, and are forgotten when they go quiet: a remote agent may never say goodbye. */
export class IdleSessions {
  readonly #hooks: Hooks;
  readonly #idleMs: number;
  /** The one that has been quiet longest comes first. */
  readonly #sessions: Map<string, { session: Session; expiry: NodeJS.Timeout }> = new Map();

  constructor(hooks: Hooks, idleMs: number) {
    this.#hooks = hooks;
    this.#idleMs = idleMs;
  }

  /** Without an id, the session lasts for one request. */
  use(id: string | undefined): Session {
    if (id === undefined) return this.#hooks.openSession();
    const session = this.#sessions.get(id)?.session ?? this.#hooks.openSession({ id });
    this.forget(id);
    const [quietest] = this.#sessions.keys();
    if (quietest !== undefined && this.#sessions.size >= MAX_SESSIONS) this.forget(quietest);
    this.#sessions.set(id, { session, expiry: setTimeout(() => this.forget(id), this.#idleMs).unref() });
    return session;
  }

  forget(id: string): void {
    clearTimeout(this.#sessions.get(id)?.expiry);
    this.#sessions.delete(id);
  }
}
