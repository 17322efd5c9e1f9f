import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import { isObject, type JsonObject } from "../../core/json.ts";
import { responseText } from "../../core/tool-response.ts";
import { type HostTool, type ToolOutcome, type Turn, textForModel } from "../../lifecycle/index.ts";
import { outputWithContext, outputWithoutTags } from "./amendments.ts";
import { answeredIn, callOf, hostPermission } from "./approvals.ts";
import { runsInHost } from "./host-calls.ts";
import type { Setup } from "./options.ts";
import { lastOf, withProgress } from "./progress.ts";
import type { CallOptions, Execution, Tool, ToolOutput, Tools } from "./sdk.ts";

/** One call of the SDK's to a tool's `execute`. */
interface Invocation {
  name: string;
  tool: Tool;
  input: unknown;
  execution: Execution;
  /** Receives what a generator yields before its result. */
  progress?: (output: unknown) => void;
}

/** The tools of one `generateText` or `streamText` call, each behind the lifecycle. */
export class HookedTools {
  /** By the model's id for the call. */
  readonly outcomes: Map<string | undefined, ToolOutcome> = new Map();
  readonly #setup: Setup;
  readonly #turn: () => Promise<Turn>;
  /** The host's options, as they stand in the current step. */
  readonly #options: () => CallOptions;
  readonly #queue: LimitFunction;

  constructor(setup: Setup, turn: () => Promise<Turn>, options: () => CallOptions) {
    this.#setup = setup;
    this.#turn = turn;
    this.#options = options;
    this.#queue = pLimit(setup.options.sequential ? 1 : Number.POSITIVE_INFINITY);
  }

  wrapAll(tools: Tools): Tools {
    return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, this.#wrap(name, tool, this.#queue)]));
  }

  #wrap(name: string, tool: Tool, queue: <T>(job: () => Promise<T>) => Promise<T>): Tool {
    const wrapped: Tool = { ...tool };
    const caller = tool.experimental_toolCaller;
    const bind = caller?.bind;
    // Such a tool calls others, so it must not hold their queue.
    if (caller)
      wrapped.experimental_toolCaller = bind
        ? { ...caller, bind: (tools) => this.#wrap(name, bind(tools), (job) => job()) }
        : caller;
    if (!tool.execute || runsInHost(tool)) return wrapped;
    if (this.#setup.options.ask) wrapped.needsApproval = undefined;
    wrapped.toModelOutput = (result) => this.#toModelOutput(tool, result);
    const call = (invocation: Invocation): Promise<unknown> => queue(() => this.#call(invocation));
    wrapped.execute = (input, execution) => {
      const invocation = { name, tool, input, execution };
      // What a generator yields on the way would reach the consumer before any AfterTool hook.
      const streams =
        tool.execute?.constructor.name === "AsyncGeneratorFunction" &&
        !this.#setup.agent.channel.session.listens("AfterTool");
      return streams ? withProgress((progress) => call({ ...invocation, progress })) : call(invocation);
    };
    return wrapped;
  }

  async #call(invocation: Invocation): Promise<unknown> {
    const { name, tool, input, execution } = invocation;
    const { tools = {}, activeTools } = this.#options();
    const reachable = Object.entries(tools).filter(
      ([key, { execute }]) => execute && (activeTools?.includes(key) ?? true),
    );
    const approved = answeredIn(execution.messages).some(
      (answer) => answer.approved && answer.id === execution.toolCallId,
    );
    const toolbox = Object.fromEntries(
      [...reachable, [name, tool] as const].map(([key, each]) => [
        key,
        this.#hostTool(key, each, invocation, approved),
      ]),
    );
    const request = { ...callOf({ toolName: name, input }), id: execution.toolCallId, approved };
    const outcome = await (await this.#turn()).callTool(request, toolbox);
    this.outcomes.set(execution.toolCallId, outcome);
    if (outcome.error === undefined) return outcome.output;
    throw new Error(textForModel(outcome));
  }

  /** The tool that was called, or another that a tail call may reach. */
  #hostTool(name: string, tool: Tool, invocation: Invocation, approved: boolean): HostTool {
    const { sdk, options, mcpOf } = this.#setup;
    const isCalled = name === invocation.name;
    const execution = isCalled
      ? invocation.execution
      : { ...invocation.execution, context: this.#options().toolsContext?.[name] };
    const isWrapped = isCalled && !isObject(invocation.input);
    const inputOf = (args: JsonObject): unknown => (isWrapped ? args.input : args);
    /** Then the SDK has validated it, and has applied the host's approval settings unless we took those over. */
    const isAsGiven = (args: JsonObject): boolean => isCalled && isDeepStrictEqual(inputOf(args), invocation.input);
    return {
      mcp: mcpOf(name, tool),
      async validate(args) {
        const result = isAsGiven(args) ? undefined : await sdk.asSchema(tool.inputSchema).validate?.(inputOf(args));
        if (result?.success === false)
          throw new Error(`A hook gave ${name} invalid arguments. ${result.error.message}`);
        return result ? callOf({ input: result.value }).args : args;
      },
      policy: (args) => {
        if (!options.ask && isAsGiven(args)) return approved ? "ask" : "allow";
        return hostPermission(this.#options(), name, inputOf(args), execution);
      },
      run(args) {
        // The SDK's own timeout may have passed while a hook or a person decided.
        execution.abortSignal?.throwIfAborted();
        return lastOf(tool.execute?.(inputOf(args), execution), invocation.progress);
      },
    };
  }

  async #toModelOutput(
    called: Tool,
    result: { toolCallId: string; input: unknown; output: unknown },
  ): Promise<ToolOutput> {
    const outcome = this.outcomes.get(result.toolCallId);
    const { output } = result;
    const tool = (outcome && this.#options().tools?.[outcome.call.name]) ?? called;
    let converted: ToolOutput;
    if (isObject(output) && "llmContent" in output) converted = { type: "text", value: responseText(output) };
    else if (tool.toModelOutput)
      converted = await tool.toModelOutput({ ...result, input: tool === called ? result.input : outcome?.call.args });
    else if (typeof output === "string") converted = { type: "text", value: output };
    else converted = { type: "json", value: JSON.parse(JSON.stringify(output) ?? "null") };
    return outputWithContext(outputWithoutTags(converted), outcome?.context ?? []);
  }
}
