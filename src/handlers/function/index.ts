// Function hooks run in the host's own process, where a timer or an AbortController costs more than most hooks do.
import type { HookContext } from "../../core/answer.ts";
import { messageOf } from "../../core/errors.ts";
import type { FunctionSpec } from "../../core/hook.ts";
import { copyOf, type JsonObject } from "../../core/json.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { aborted, timedOut } from "../deadline.ts";

class LazyContext implements HookContext {
  #controller: AbortController | undefined;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  abort(): void {
    this.#controller ??= new AbortController();
    this.#controller.abort();
  }
}

const threw = (error: unknown): Outcome => failed("error", `threw: ${messageOf(error)}`);

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

export function runFunction(
  { run }: FunctionSpec,
  event: JsonObject,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Outcome | Promise<Outcome> {
  const context = new LazyContext();
  let returned: unknown;
  try {
    // Its own copy, so that it changes the event only by what it returns.
    returned = run(copyOf(event), context);
  } catch (error) {
    return threw(error);
  }
  if (!isThenable(returned)) return { kind: "returned", value: returned };
  const pending = Promise.resolve(returned);
  return new Promise((resolve) => {
    let outcome: Outcome | undefined;
    let disarm: (() => void) | undefined;
    const settle = (result: Outcome): void => {
      outcome ??= result;
      disarm?.();
      resolve(outcome);
    };
    pending.then(
      (value) => settle({ kind: "returned", value }),
      (error: unknown) => settle(threw(error)),
    );
    // A promise that is already settled has answered by the time this runs, and needs no deadline.
    void SETTLED.then(() => {
      if (outcome) return;
      const giveUp = (result: Outcome): void => {
        settle(result);
        context.abort();
      };
      const onAbort = (): void => giveUp(aborted());
      const timer = setTimeout(() => giveUp(timedOut(timeoutMs)), timeoutMs);
      signal?.addEventListener("abort", onAbort);
      disarm = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
      };
      if (signal?.aborted) onAbort();
    });
  });
}

const SETTLED: Promise<void> = Promise.resolve();
