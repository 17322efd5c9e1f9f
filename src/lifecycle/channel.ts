import pLimit, { type LimitFunction } from "p-limit";
import type { EventFields, EventName } from "../core/events.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Session } from "../engine/api.ts";
import { HookBlock, type HostEvent, type LifecycleOptions, printEvent, type Question } from "./host.ts";

const REPORTED: WeakSet<object> = new WeakSet();

/** The way to the hooks and to the host. Nothing that a verdict has for the user is dropped on it. */
export class Channel {
  readonly session: Session;
  readonly host: LifecycleOptions;
  readonly #oneAtATime: LimitFunction;
  readonly #warned: Set<string>;

  constructor(session: Session, host: LifecycleOptions, parent?: Channel) {
    this.session = session;
    this.host = host;
    this.#oneAtATime = parent ? parent.#oneAtATime : pLimit(1);
    this.#warned = parent ? parent.#warned : new Set();
  }

  get cwd(): string {
    return this.session.fields.cwd ?? this.session.hooks.projectDir;
  }

  emit(event: HostEvent): void {
    if (event.type === "warning") {
      // A broken settings file warns on every verdict. Once a turn is enough.
      if (this.#warned.has(event.message)) return;
      this.#warned.add(event.message);
    }
    (this.host.onEvent ?? printEvent)(event);
  }

  forgetWarnings(): void {
    this.#warned.clear();
  }

  report(event: EventName, { messages, warnings }: Pick<Verdict, "messages" | "warnings">): void {
    for (const text of messages) this.emit({ type: "message", event, text });
    for (const warning of warnings) this.emit({ type: "warning", ...warning });
  }

  /** An entry that was skipped may be a guard. A host with many sessions hears of it once for each load. */
  reportDiagnostics(): void {
    const { diagnostics } = this.session.hooks;
    const first = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
    if (!first || REPORTED.has(first)) return;
    REPORTED.add(first);
    const more = diagnostics.length > 1 ? ` "hookrail check" lists ${diagnostics.length - 1} more.` : "";
    this.emit({ type: "warning", code: first.code, message: `${first.file}:${first.line}: ${first.message}${more}` });
  }

  async fire<E extends EventName>(event: E, fields: EventFields<E>, signal?: AbortSignal): Promise<Verdict<E>> {
    const verdict = await this.session.fire(event, fields, { signal });
    this.report(event, verdict);
    return verdict;
  }

  /** Fires an event on which a deny or a stop ends what is under way, and throws the HookBlock. */
  async pass<E extends EventName>(event: E, fields: EventFields<E>, signal?: AbortSignal): Promise<Verdict<E>> {
    return this.enforce(event, await this.fire(event, fields, signal));
  }

  enforce<E extends EventName>(event: E, verdict: Verdict<E>): Verdict<E> {
    const block = blockOf(event, verdict);
    if (!block) return verdict;
    this.emit({ type: "blocked", block });
    throw block;
  }

  ask(question: Question): Promise<boolean> {
    return this.#oneAtATime(async () => !question.signal?.aborted && (await this.host.ask?.(question)) === true);
  }
}

export function reasonOf({ reason }: Pick<Verdict, "reason">): string {
  return reason ?? "The hook gave no reason.";
}

export function blockOf(event: EventName, verdict: Pick<Verdict, "decision" | "reason">): HookBlock | undefined {
  const { decision } = verdict;
  return decision === "deny" || decision === "stop" ? new HookBlock(event, decision, reasonOf(verdict)) : undefined;
}
