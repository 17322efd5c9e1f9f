// The hooks that a host adds with `session.on`.
import { parseEventName } from "../core/check-event.ts";
import { UsageError } from "../core/errors.ts";
import { type EventName, isToolEvent } from "../core/events.ts";
import type { FunctionSpec, Hook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import { MAX_TIMEOUT_MS } from "../core/limits.ts";
import type { Policy } from "../core/policy.ts";
import type { ToolNames } from "../core/tool-names.ts";
import { functionProtocol } from "../dialects/hookrail/protocol.ts";
import type { FunctionHookOptions } from "./api.ts";
import { type Candidate, candidateFor, HookIndex, matcherOf, NO_CANDIDATES } from "./hook-index.ts";
import { conditionOf, type Step } from "./select.ts";

/** Settings do not govern the host's own code, so a function hook is always ready to run. */
export type FunctionStep = Candidate & Step;

let added: number = 0;

function checked(event: EventName, run: unknown, options: FunctionHookOptions): void {
  const { timeout, matcher, onFailure } = options;
  if (typeof run !== "function") throw new UsageError(`A hook on ${event} must be a function.`);
  if (timeout !== undefined && !(timeout > 0 && typeof timeout === "number"))
    throw new UsageError('"timeout" must be a number of milliseconds above 0.');
  if (matcher !== undefined && typeof matcher !== "string")
    throw new UsageError('"matcher" must be a string, such as "shell|write_file".');
  if (onFailure !== undefined && onFailure !== "block" && onFailure !== "continue")
    throw new UsageError('"onFailure" must be "block" or "continue".');
  if (options.if !== undefined && !isToolEvent(event))
    throw new UsageError(`"if" tests a tool call, and ${event} has none.`);
}

function stepFor(
  event: EventName,
  run: FunctionSpec["run"],
  options: FunctionHookOptions,
  policy: Policy,
): FunctionStep {
  const name = options.name ?? (run.name || `${event} function`);
  const hook: Hook = {
    ...{ file: "", line: 0, column: 0, dialect: "hookrail", scope: "user", fromProject: false, written: {}, paths: {} },
    name,
    named: true,
    protocol: functionProtocol.key,
    vendorEvent: event,
    event,
    matcher: options.matcher,
    condition: options.if,
    handler: { type: "function", run },
    timeoutMs: Math.min(options.timeout ?? 60_000, MAX_TIMEOUT_MS),
    onFailure: options.onFailure ?? (functionProtocol.syntax.failsClosedOn.includes(event) ? "block" : "continue"),
    sequential: false,
    once: options.once ?? false,
    statusMessage: options.statusMessage,
    allowedEnvVars: [],
    perChunk: options.perChunk ?? false,
    switchedOff: false,
  };
  const step = { ...candidateFor(hook, event), hook, policy, fingerprint: `function ${added++}` };
  const matcherProblem = matcherOf(step).problem;
  const problem = matcherProblem
    ? `The matcher "${hook.matcher}" ${matcherProblem}.`
    : conditionOf(hook, step.protocol)?.problem;
  if (problem) throw new UsageError(problem);
  return step;
}

export class FunctionHooks {
  readonly #tools: ToolNames;
  readonly #byEvent: Map<EventName, HookIndex> = new Map();

  constructor(tools: ToolNames) {
    this.#tools = tools;
  }

  add(event: EventName, run: FunctionSpec["run"], options: FunctionHookOptions, policy: Policy): () => void {
    checked(parseEventName(event), run, options);
    const step = stepFor(event, run, options, policy);
    const set = (steps: readonly Candidate[]): void =>
      void this.#byEvent.set(event, new HookIndex(event, steps, this.#tools));
    set([...this.of(event), step]);
    return () => set(this.of(event).filter((other) => other !== step));
  }

  of(event: EventName): readonly Candidate[] {
    return this.#byEvent.get(event)?.all ?? NO_CANDIDATES;
  }

  matching(event: EventName, fields: JsonObject): readonly FunctionStep[] {
    return (this.#byEvent.get(event)?.matching(fields) ?? NO_CANDIDATES) as readonly FunctionStep[];
  }
}
