// As much of the AI SDK as the adapter touches, in the shapes that versions 6 and 7 share. Nothing here imports the SDK.
import type { JsonObject } from "../../core/json.ts";

type MaybePromise<T> = T | PromiseLike<T>;

export interface ToolOutput {
  type: string;
  value?: unknown;
  reason?: string;
}

/** A part of a message, of a reply or of a stream. */
export interface Part {
  type: string;
  id?: string;
  text?: string;
  delta?: string;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  output?: unknown;
  providerExecuted?: boolean;
  providerMetadata?: JsonObject;
  [more: string]: unknown;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string | Part[];
}

export interface Finish {
  finishReason: { unified: string; raw?: string };
  usage: { inputTokens: { total?: number }; outputTokens: { total?: number } };
  providerMetadata?: JsonObject;
}

export interface Generated extends Finish {
  content: Part[];
  /** Version 7 parses structured output from this, where a provider gives it. */
  structuredOutputText?: string;
  warnings: unknown[];
  request?: JsonObject;
  response?: JsonObject;
}

export interface ModelParams {
  prompt: Message[];
  tools?: { type: string; name: string }[];
  toolChoice?: { type: string; toolName?: string };
  [setting: string]: unknown;
}

export interface Model {
  specificationVersion: string;
  provider: string;
  modelId: string;
  supportedUrls: unknown;
  doGenerate(params: ModelParams): PromiseLike<Generated>;
  doStream(params: ModelParams): PromiseLike<{ stream: ReadableStream<Part> }>;
}

export interface Execution {
  toolCallId: string;
  messages: Message[];
  abortSignal?: AbortSignal;
  context?: unknown;
}

export interface Tool {
  type?: string;
  inputSchema: unknown;
  execute?(input: unknown, execution: Execution): unknown;
  needsApproval?: boolean | ((input: unknown, execution: Execution) => MaybePromise<boolean>);
  toModelOutput?(result: { toolCallId: string; input: unknown; output: unknown }): MaybePromise<ToolOutput>;
  /** The SDK's MCP client names itself here. */
  metadata?: { clientName?: unknown };
  /** Version 7: the tool that really runs is the one that `bind` returns. */
  experimental_toolCaller?: { bind?(tools: Tools): Tool };
}

export type Tools = Record<string, Tool>;

export interface Step {
  text: string;
  content: Part[];
  response: { messages: Message[] };
  providerMetadata?: JsonObject;
}

export interface StepStart {
  model: Model;
  stepNumber: number;
  messages: Message[];
}

export interface StepSettings {
  model?: Model | string;
  activeTools?: readonly string[];
  toolChoice?: unknown;
  toolsContext?: JsonObject;
  runtimeContext?: unknown;
}

export type StopCondition = (run: { steps: Step[] }) => MaybePromise<boolean>;
export type Approval = string | { type: string; reason?: string } | undefined;

/** The options of `generateText` and `streamText`. */
export interface CallOptions extends StepSettings {
  prompt?: string | Message[];
  messages?: Message[];
  tools?: Tools;
  abortSignal?: AbortSignal;
  stopWhen?: StopCondition | StopCondition[];
  prepareStep?(step: StepStart): MaybePromise<StepSettings | undefined>;
  experimental_prepareStep?: CallOptions["prepareStep"];
  repairToolCall?(request: unknown): PromiseLike<Part | null>;
  experimental_repairToolCall?: CallOptions["repairToolCall"];
  experimental_activeTools?: readonly string[];
  experimental_transform?: unknown;
  onStepFinish?(step: Step): unknown;
  onStepEnd?(step: Step): unknown;
  toolApproval?:
    | ((request: JsonObject) => MaybePromise<Approval>)
    | Record<string, Approval | ((input: unknown, request: JsonObject) => MaybePromise<Approval>)>;
}

export interface AgentSettings extends CallOptions {
  prepareCall?(options: CallOptions): MaybePromise<CallOptions | undefined>;
}

export interface LoopAgent {
  generate(options: CallOptions): PromiseLike<unknown>;
  stream(options: CallOptions): PromiseLike<unknown>;
}

export interface Sdk {
  ToolLoopAgent: new (settings: AgentSettings) => LoopAgent;
  generateText(options: CallOptions): Promise<unknown>;
  streamText(options: CallOptions): unknown;
  jsonSchema(schema: JsonObject): unknown;
  asSchema(schema: unknown): {
    validate?(value: unknown): MaybePromise<{ success: true; value: unknown } | { success: false; error: Error }>;
  };
  gateway: { languageModel(id: string): Model };
}

export function partsOf({ content }: Message): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(parts: readonly Part[], separator: string = "\n"): string {
  return parts.flatMap(({ type, text }) => (type === "text" ? (text ?? "") : [])).join(separator);
}

/** A call that the SDK or the host is to run, as opposed to the provider. */
export function isOwnCall({ type, providerExecuted }: Part): boolean {
  return type === "tool-call" && !providerExecuted;
}
