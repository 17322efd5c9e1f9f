import { UsageError } from "../core/errors.ts";
import type { Hooks, Notice, Session, SessionOptions } from "../engine/api.ts";

export const MAX_SESSIONS: number = 10_000;

interface Opened {
  session: Session;
  parent?: string;
  unsubscribe?: () => void;
}

/** The sessions that a client has open, and the subagents in them, each under a handle. */
export class RpcSessions {
  readonly #hooks: Hooks;
  readonly #onNotice: (handle: string, notice: Notice) => void;
  readonly #open: Map<string, Opened> = new Map();

  constructor(hooks: Hooks, onNotice: (handle: string, notice: Notice) => void) {
    this.#hooks = hooks;
    this.#onNotice = onNotice;
  }

  open(options: SessionOptions): string {
    this.#checkRoom(options.id);
    const session = this.#hooks.openSession(options);
    const unsubscribe = session.onNotice((notice) => this.#onNotice(session.id, notice));
    this.#open.set(session.id, { session, unsubscribe });
    return session.id;
  }

  enterAgent(parent: string, agent: { type: string; id?: string }): string {
    const session = this.get(parent).enterAgent(agent);
    const handle = `${parent}/${session.fields.agent_id}`;
    this.#checkRoom(handle);
    this.#open.set(handle, { session, parent });
    return handle;
  }

  get(handle: string): Session {
    const opened = this.#open.get(handle);
    if (!opened) throw new UsageError(`There is no open session "${handle}". Call "open" first.`);
    return opened.session;
  }

  /** Its subagents are closed with it. */
  close(handle: string): void {
    this.get(handle);
    this.#open.get(handle)?.unsubscribe?.();
    this.#open.delete(handle);
    for (const [child, { parent }] of this.#open) if (parent === handle) this.close(child);
  }

  #checkRoom(handle: string | undefined): void {
    if (handle !== undefined && this.#open.has(handle))
      throw new UsageError(`The session "${handle}" is already open.`);
    if (this.#open.size >= MAX_SESSIONS) throw new UsageError(`${MAX_SESSIONS} sessions are open. Close some first.`);
  }
}
