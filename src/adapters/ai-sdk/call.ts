import { UsageError } from "../../core/errors.ts";
import { announceQuestion } from "../../lifecycle/admission.ts";
import type { Turn } from "../../lifecycle/index.ts";
import { answeredIn, approvalsLeftToSdk, callOf } from "./approvals.ts";
import { closeCarriedBatch, outcomesOfStep } from "./batch.ts";
import { FEEDBACK_TOOL, feedbackTool, isRetry } from "./feedback.ts";
import { guardRepairedCall } from "./host-calls.ts";
import { hookedModel, resolveModel } from "./model.ts";
import type { Setup } from "./options.ts";
import { messageWithContext } from "./request.ts";
import {
  type CallOptions,
  type Message,
  type Part,
  partsOf,
  type Step,
  type StepSettings,
  type StepStart,
  textOf,
} from "./sdk.ts";
import { HookedTools } from "./tools.ts";

/** One `generateText` or `streamText` call. */
export class HookedCall {
  readonly #setup: Setup;
  readonly #given: CallOptions;
  readonly #tools: HookedTools;
  /** The host's options with its `prepareStep`'s changes. */
  #current: CallOptions;
  #turn: Promise<Turn> | undefined;
  /** Each retry gets the host's whole allowance of steps. */
  #stepsBeforeRetry: number = 0;

  constructor(setup: Setup, options: CallOptions) {
    if (Object.hasOwn(options.tools ?? {}, FEEDBACK_TOOL))
      throw new UsageError(`The tool name ${FEEDBACK_TOOL} is reserved. Rename that tool.`);
    this.#setup = setup;
    this.#given = {
      activeTools: options.experimental_activeTools,
      prepareStep: options.experimental_prepareStep,
      ...options,
    };
    this.#current = this.#given;
    this.#tools = new HookedTools(
      setup,
      () => this.turn(),
      () => this.#current,
    );
  }

  /** What the SDK is given in place of the host's options. */
  get options(): CallOptions {
    const { sdk, options } = this.#setup;
    const { tools = {}, toolApproval } = this.#given;
    const repair = this.#given.repairToolCall ?? this.#given.experimental_repairToolCall;
    const repairToolCall = async (request: unknown): Promise<Part | null> => {
      const repaired = await repair?.(request);
      return repaired ? guardRepairedCall({ setup: this.#setup, turn: await this.turn(), tools }, repaired) : null;
    };
    return {
      ...this.#given,
      ...(repair && { repairToolCall, experimental_repairToolCall: repairToolCall }),
      tools: { ...this.#tools.wrapAll(tools), [FEEDBACK_TOOL]: feedbackTool(sdk) },
      ...(toolApproval && { toolApproval: approvalsLeftToSdk(toolApproval, tools, options.ask !== undefined) }),
      prepareStep: (step) => this.#prepareStep(step),
      stopWhen: ({ steps }) => this.#stopsAfter(steps),
    };
  }

  turn(): Promise<Turn> {
    this.#turn ??= this.#openTurn();
    return this.#turn;
  }

  async fail(error: unknown): Promise<void> {
    // If the turn could not begin, that is the error on its way to the host.
    const turn = await this.#turn?.catch(() => undefined);
    await turn?.fail(error);
  }

  /** A call whose messages end in tool results or approvals carries the latest turn on. */
  async #openTurn(): Promise<Turn> {
    const { agent, options } = this.#setup;
    const { prompt, messages: list, abortSignal: signal } = this.#given;
    const messages: Message[] =
      typeof prompt === "string" ? [{ role: "user", content: prompt }] : (prompt ?? list ?? []);
    const opening = messages.findLast(({ role }) => role === "user");
    const text = opening ? textOf(partsOf(opening)) : "";
    const goesOn = messages.at(-1)?.role === "tool";
    const { latest } = agent;
    const turn = goesOn && latest?.prompt === text && !latest.failed ? latest : await agent.beginTurn(text, { signal });
    turn.signal = signal;
    this.#setup.amendments.notePrompt(turn, messages);
    if (opening && !goesOn && !turn.block) options.onMessage?.(messageWithContext(opening, turn.context, "after"));
    for (const { id, call, reason } of answeredIn(messages).filter(({ approved }) => !approved)) {
      await turn.fire("PermissionDenied", { tool_name: call.name, tool_input: call.args, tool_use_id: id, reason });
    }
    return turn;
  }

  async #prepareStep(step: StepStart): Promise<StepSettings> {
    const turn = await this.turn();
    if (step.stepNumber === 0 && !turn.batchClosed)
      await closeCarriedBatch(turn, step.messages, this.#tools.outcomes, this.#setup.amendments);
    const given = this.#given;
    const own = (await given.prepareStep?.(step)) ?? {};
    const activeTools = own.activeTools ?? given.activeTools;
    const { toolsContext = this.#current.toolsContext, runtimeContext = this.#current.runtimeContext } = own;
    this.#current = { ...given, activeTools, toolsContext, runtimeContext };
    const noTools = (own.toolChoice ?? given.toolChoice) === "none";
    const setup = { setup: this.#setup, turn, tools: given.tools ?? {}, noTools };
    return {
      ...own,
      model: hookedModel(setup, resolveModel(this.#setup.sdk, own.model ?? step.model)),
      // The SDK would take a retry under "none", or a blocked step under "required", for the model's mistake.
      ...((noTools || turn.block) && { toolChoice: "auto" }),
      ...((noTools || activeTools) && { activeTools: [...(noTools ? [] : (activeTools ?? [])), FEEDBACK_TOOL] }),
    };
  }

  async notice({ content }: Step): Promise<void> {
    const turn = await this.turn();
    for (const part of content) {
      if (part.type === "tool-approval-request" && !part.isAutomatic) {
        const { name, args } = callOf(part.toolCall as Part);
        await announceQuestion(turn, { tool_name: name, tool_input: args });
      }
      const unseen =
        part.type === "tool-call" &&
        part.providerExecuted &&
        !this.#setup.options.unguarded?.includes(part.toolName ?? "");
      if (unseen && (turn.listens("BeforeTool") || turn.listens("AfterTool"))) {
        const message = `The provider ran the tool ${part.toolName}, so no hook saw that call.`;
        turn.channel.emit({ type: "warning", code: "tool-unguarded", message });
      }
    }
  }

  /** The SDK asks this once all the calls of a step have their results. */
  async #stopsAfter(steps: Step[]): Promise<boolean> {
    const turn = await this.turn();
    const step = steps.at(-1);
    if (!step || step.content.some(isRetry)) {
      this.#stepsBeforeRetry = steps.length;
      return false;
    }
    const change = await turn.closeBatch(outcomesOfStep(step, this.#tools.outcomes));
    const { stopWhen } = this.#given;
    const conditions = [stopWhen ?? (() => true)].flat();
    const stops = (
      await Promise.all(conditions.map((holds) => holds({ steps: steps.slice(this.#stepsBeforeRetry) })))
    ).some(Boolean);
    // Without a `stopWhen` the host runs the loop itself, and the turn is not over.
    const retry = stops && stopWhen ? await turn.finish(step.text) : undefined;
    if (retry !== undefined) this.#stepsBeforeRetry = steps.length;

    const { amendments, options } = this.#setup;
    const results = step.response.messages.at(-1);
    const last = results?.role === "tool" && partsOf(results).findLast(({ type }) => type === "tool-result");
    if (last) {
      amendments.add(last, { ...change, context: [...change.context, ...(retry === undefined ? [] : [retry])] });
      options.onMessage?.(amendments.applyTo(results));
    }
    // A block is reported in the finish of one more step, which sends no request.
    return turn.block ? !last : stops && retry === undefined;
  }
}
