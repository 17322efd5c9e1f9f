import { randomUUID } from "node:crypto";
import { messageOf } from "../core/errors.ts";
import type { EventFields, EventName } from "../core/events.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Session } from "../engine/api.ts";
import { Agent, Helper, type TurnOptions } from "./agent.ts";
import { Channel } from "./channel.ts";
import { withContext } from "./context.ts";
import { HookBlock, type LifecycleOptions } from "./host.ts";
import { Wakes } from "./wakes.ts";

export interface Compaction extends TurnOptions {
  trigger: "manual" | "auto";
  /** The user's wishes for the summary. */
  instructions?: string;
}

/** Applies the verdicts of one session's hooks around what a host does. */
export class Lifecycle extends Agent {
  readonly session: Session;
  readonly #wakes: Wakes;
  readonly #unsubscribe: () => void;
  #started: Promise<Verdict<"SessionStart">> | undefined;
  #startContext: string[] = [];
  #compactContext: string[] = [];

  constructor(session: Session, options: LifecycleOptions = {}) {
    super(new Channel(session, options), { kind: "main" });
    this.session = session;
    this.#wakes = new Wakes(this.channel);
    this.#unsubscribe = session.onNotice((notice) => this.channel.emit(notice));
  }

  override get context(): readonly string[] {
    return [...new Set([...this.#startContext, ...this.#compactContext])];
  }

  /** SessionStart, once; the first turn calls it if the host has not. After a HookBlock, no turn of this session runs. */
  async start(source: EventFields<"SessionStart">["source"] = "startup"): Promise<void> {
    if (!this.#started) {
      this.channel.reportDiagnostics();
      this.#started = this.channel.fire("SessionStart", { source });
    }
    this.#startContext = this.channel.enforce("SessionStart", await this.#started).context;
  }

  async end(reason: EventFields<"SessionEnd">["reason"] = "exit"): Promise<void> {
    await this.channel.fire("SessionEnd", { reason });
    this.#unsubscribe();
  }

  protected async open(prompt: string, signal: AbortSignal | undefined): Promise<string[]> {
    await this.start();
    this.channel.forgetWarnings();
    Object.assign(this.session.fields, { prompt_id: randomUUID() });
    const { context } = await this.channel.pass("BeforeAgent", { prompt }, signal);
    return [...this.#wakes.contextFor(prompt), ...context];
  }

  /** Fires an event that needs nothing applied, such as InstructionsLoaded, and passes on what it has for the user. */
  notify<E extends EventName>(event: E, fields: EventFields<E>): Promise<Verdict<E>> {
    return this.channel.fire(event, fields);
  }

  /** A slash command has become this prompt. Resolves to the prompt with its context, or throws a HookBlock. */
  async expand(command: EventFields<"UserPromptExpansion">, { signal }: TurnOptions = {}): Promise<string> {
    await this.start();
    return withContext(command.prompt, (await this.channel.pass("UserPromptExpansion", command, signal)).context);
  }

  /** One invocation of a subagent. A stop in it also ends the turn that is under way. */
  subagent(type: string, { id = randomUUID(), transcriptPath }: { id?: string; transcriptPath?: string } = {}): Agent {
    const channel = new Channel(this.session.enterAgent({ type, id }), this.channel.host, this.channel);
    return new Helper(this, channel, { kind: "subagent", id, type, transcriptPath }, this.latest);
  }

  /** For model calls of the host's own, such as a summary. Model and tool hooks apply; turn hooks do not. */
  aside(): Agent {
    return new Helper(this, this.channel, { kind: "aside" });
  }

  /** `summarize` replaces the host's history, and resolves to the summary. Throws a HookBlock. */
  async compact(
    { trigger, instructions = "", signal }: Compaction,
    summarize: (instructions: string) => Promise<string>,
  ): Promise<string> {
    await this.start();
    const before = await this.channel.pass("PreCompress", { trigger, custom_instructions: instructions }, signal);
    const summary = await summarize(withContext(instructions, before.context).trim());
    const after = await this.channel.pass("PostCompress", { trigger, compact_summary: summary }, signal);
    const restart = await this.channel.pass("SessionStart", { source: "compact" }, signal);
    this.#compactContext = [...after.context, ...restart.context];
    return summary;
  }

  /** An automation task. `run` resolves to its summary. Throws a HookBlock, or what `run` throws. */
  async task(
    task: { id: string; title: string },
    run: () => Promise<string>,
    { signal }: TurnOptions = {},
  ): Promise<string> {
    await this.start();
    const fields = { task_id: task.id, title: task.title };
    await this.channel.pass("BeforeAutomationTask", fields, signal);
    let summary: string;
    try {
      summary = await run();
    } catch (error) {
      const status = error instanceof HookBlock ? "blocked" : signal?.aborted ? "cancelled" : "failed";
      await this.channel.fire("AfterAutomationTask", { ...fields, status, summary: messageOf(error) });
      throw error;
    }
    await this.channel.fire("AfterAutomationTask", { ...fields, status: "completed", summary });
    return summary;
  }

  /** The prompt to start a turn with, if an `asyncRewake` hook has come back with one. Call it when idle. */
  takeWake(): string | undefined {
    return this.#wakes.take();
  }

  /** As `takeWake`, after waiting for the hooks that could still wake the agent. */
  nextWake({ signal }: TurnOptions = {}): Promise<string | undefined> {
    return this.#wakes.next(signal);
  }
}
