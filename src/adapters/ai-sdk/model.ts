import { UsageError } from "../../core/errors.ts";
import { HookBlock, type ModelCall, type Turn } from "../../lifecycle/index.ts";
import { FEEDBACK_TOOL } from "./feedback.ts";
import type { Setup } from "./options.ts";
import { blockedFinish, NO_USAGE, Reply } from "./reply.ts";
import { promptWithContext, requestOf, withEdits } from "./request.ts";
import type { Finish, Model, ModelParams, Part, Sdk, Tools } from "./sdk.ts";
import { screenStream } from "./stream.ts";

export interface StepSetup {
  setup: Setup;
  turn: Turn;
  tools: Tools;
  /** The host's `toolChoice` for this step is "none". */
  noTools: boolean;
}

/** Where a request goes once hooks have seen it. */
interface Route {
  model: Pick<Model, "doGenerate" | "doStream">;
  params: ModelParams;
  call?: ModelCall;
}

export function resolveModel(sdk: Sdk, model: Model | string): Model {
  const provider = (globalThis as { AI_SDK_DEFAULT_PROVIDER?: unknown }).AI_SDK_DEFAULT_PROVIDER as
    | Sdk["gateway"]
    | undefined;
  const resolved = typeof model === "string" ? (provider ?? sdk.gateway).languageModel(model) : model;
  if (resolved.specificationVersion !== "v2") return resolved;
  throw new UsageError(
    `${resolved.modelId} comes from a provider for AI SDK 5. It works as a call's "model", but not as a step's.`,
  );
}

/** A model that says this and sends nothing. */
function canned(text: string, finish: Finish): Route["model"] {
  const parts: Part[] =
    text === ""
      ? []
      : [
          { type: "text-start", id: "0" },
          { type: "text-delta", id: "0", delta: text },
          { type: "text-end", id: "0" },
        ];
  return {
    doGenerate: async () => ({ ...finish, content: text === "" ? [] : [{ type: "text", text }], warnings: [] }),
    doStream: async () => ({
      stream: ReadableStream.from<Part>([
        { type: "stream-start", warnings: [] },
        ...parts,
        { type: "finish", ...finish },
      ]),
    }),
  };
}

/** Leaves out the tools that would run on the provider's side, where no guard can stop them. */
function offerable({ setup, turn, tools }: StepSetup, params: ModelParams): NonNullable<ModelParams["tools"]> {
  return (params.tools ?? []).filter(({ type, name }) => {
    if (name === FEEDBACK_TOOL) return false;
    const outOfReach = type === "provider" && !tools[name]?.execute;
    if (!outOfReach || setup.options.unguarded?.includes(name) || !turn.listens("BeforeTool")) return true;
    const message = `The tool ${name} is not offered: the provider would run it, and no BeforeTool hook could stop that. List it in "unguarded" to accept this.`;
    turn.channel.emit({ type: "warning", code: "tool-withheld", message });
    return false;
  });
}

function toolChoiceOf(
  call: ModelCall,
  { noTools }: StepSetup,
  host: ModelParams["toolChoice"],
): ModelParams["toolChoice"] {
  if (noTools || call.toolMode === "NONE") return { type: "none" };
  if (host?.type === "tool" && !call.tools.includes(host.toolName ?? "")) return { type: "auto" };
  return call.toolMode === "ANY" && host?.type !== "tool" ? { type: "required" } : host;
}

async function modelNamed({ setup, turn }: StepSetup, name: string, current: Model): Promise<Model> {
  if (name === current.modelId) return current;
  const other = await setup.options.models?.(name);
  if (other) return resolveModel(setup.sdk, other as Model | string);
  const message = `A BeforeModel hook asked for the model ${name}, which the "models" option does not supply. ${current.modelId} is used.`;
  turn.channel.emit({ type: "warning", code: "unknown-model", message });
  return current;
}

async function route(step: StepSetup, inner: Model, given: ModelParams): Promise<Route> {
  const { setup, turn, tools } = step;
  const params = { ...given, prompt: promptWithContext(setup, turn, given.prompt) };
  const request = requestOf(inner.modelId, params);
  const candidates = offerable(step, params);
  let call: ModelCall;
  try {
    call = await turn.beginModelCall(
      request,
      candidates.map(({ name }) => ({ name, mcp: setup.mcpOf(name, tools[name] ?? {}) })),
    );
  } catch (error) {
    if (!(error instanceof HookBlock)) throw error;
    return { model: canned("", blockedFinish(error, NO_USAGE)), params };
  }
  if (call.answer !== undefined)
    return { model: canned(call.answer, { finishReason: { unified: "stop" }, usage: NO_USAGE }), params, call };
  const offered = candidates.filter(({ name }) => call.tools.includes(name));
  const selection =
    offered.length > 0
      ? { tools: offered, toolChoice: toolChoiceOf(call, step, params.toolChoice) }
      : { tools: undefined, toolChoice: undefined };
  const edited = await withEdits(turn, params, request, call.request);
  return { model: await modelNamed(step, call.request.model, inner), params: { ...edited, ...selection }, call };
}

/** The model of one step. */
export function hookedModel(step: StepSetup, inner: Model): Model {
  // When the SDK tries a request again, hooks are not asked again.
  let routed: Promise<Route> | undefined;
  const { specificationVersion, provider, modelId, supportedUrls } = inner;
  return {
    ...{ specificationVersion, provider, modelId, supportedUrls },
    async doGenerate(given) {
      routed ??= route(step, inner, given);
      const { model, params, call } = await routed;
      const result = await model.doGenerate({ ...params, abortSignal: given.abortSignal });
      return call ? new Reply(step, call).settleWhole(result) : result;
    },
    async doStream(given) {
      routed ??= route(step, inner, given);
      const { model, params, call } = await routed;
      const result = await model.doStream({ ...params, abortSignal: given.abortSignal });
      const reply = call && new Reply(step, call);
      return reply?.isWatched ? { ...result, stream: ReadableStream.from(screenStream(reply, result.stream)) } : result;
    },
  };
}
