import type { Channel } from "./channel.ts";
import { withContext } from "./context.ts";
import { HookBlock } from "./host.ts";
import { TodoList } from "./todos.ts";
import { type Role, Turn } from "./turn.ts";

export interface TurnOptions {
  signal?: AbortSignal;
}

export interface TurnResult {
  /** The last reply. */
  text: string;
  /** Present if a hook ended the turn. */
  block?: HookBlock;
}

/**
 * Has the agent work until it has a reply: model calls and tool calls, through `turn`.
 * `input` is the prompt with its context; after a retry it is the hook's reason.
 */
export type Respond = (input: string, turn: Turn) => Promise<string>;

/** Whoever takes turns: the main agent, or one invocation of a subagent. */
export abstract class Agent {
  readonly channel: Channel;
  protected todos: TodoList = new TodoList();
  #latest: Turn | undefined;
  readonly role: Role;
  readonly #parent: Turn | undefined;

  constructor(channel: Channel, role: Role, parent?: Turn) {
    this.channel = channel;
    this.role = role;
    this.#parent = parent;
  }

  /** The turn that began last. */
  get latest(): Turn | undefined {
    return this.#latest;
  }

  /** What hooks have added to the whole conversation. It goes with every request. */
  get context(): readonly string[] {
    return [];
  }

  /** Fires the events that open a turn. Resolves to their context, or throws a HookBlock. */
  protected abstract open(prompt: string, signal: AbortSignal | undefined): Promise<string[]>;

  /** For a host whose framework owns the loop. Look at `block` before going on, and end with `finish` or `fail`. */
  async beginTurn(prompt: string, { signal }: TurnOptions = {}): Promise<Turn> {
    const { channel, role, todos } = this;
    const turn = new Turn({ channel, role, todos, prompt, signal, parent: this.#parent });
    this.#latest = turn;
    try {
      turn.context.push(...(await this.open(prompt, signal)));
    } catch (error) {
      if (!(error instanceof HookBlock)) throw error;
      turn.endWith(error);
    }
    return turn;
  }

  /** One whole turn, retries included. An error from `respond` fires StopFailure and is thrown again. */
  async turn(prompt: string, respond: Respond, options?: TurnOptions): Promise<TurnResult> {
    const turn = await this.beginTurn(prompt, options);
    let text = "";
    let input: string | undefined = withContext(prompt, turn.context);
    try {
      while (input !== undefined && !turn.block) {
        text = await respond(input, turn);
        input = await turn.finish(text);
      }
    } catch (error) {
      await turn.fail(error);
      if (!turn.block || error !== turn.block) throw error;
    }
    return { text, block: turn.block };
  }
}

/** A subagent, or an aside. */
export class Helper extends Agent {
  readonly #session: { start(): Promise<void> };

  constructor(session: { start(): Promise<void> }, channel: Channel, role: Role, parent?: Turn) {
    super(channel, role, parent);
    this.#session = session;
  }

  protected async open(_prompt: string, signal: AbortSignal | undefined): Promise<string[]> {
    await this.#session.start();
    if (this.role.kind !== "subagent") return [];
    const fields = { agent_id: this.role.id, agent_type: this.role.type };
    return (await this.channel.pass("SubagentStart", fields, signal)).context;
  }
}
