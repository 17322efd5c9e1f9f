// Model requests and replies as hooks see them: text only, in the shape that Codely and Gemini CLI define.

export interface LlmMessage {
  role: "user" | "model" | "system";
  content: string;
}

export interface LlmConfig {
  temperature?: number;
  maxOutputTokens?: number;
  topP?: number;
  topK?: number;
  [setting: string]: unknown;
}

export interface ToolConfig {
  mode: "AUTO" | "ANY" | "NONE";
  /** Absent when no hook limits the tools. */
  allowedFunctionNames?: string[];
}

export interface LlmRequest {
  model: string;
  messages: LlmMessage[];
  config?: LlmConfig;
  toolConfig?: Partial<ToolConfig>;
}

export interface LlmCandidate {
  content: { role: "model"; parts: string[] };
  finishReason?: string;
  index?: number;
}

export interface LlmResponse {
  /** After a rewrite, this and `candidates` agree, whichever of the two the hook changed. */
  text?: string;
  candidates: LlmCandidate[];
  usageMetadata?: { promptTokenCount?: number; candidatesTokenCount?: number; totalTokenCount?: number };
}

export function llmResponseOf(text: string): LlmResponse {
  return { text, candidates: [{ content: { role: "model", parts: [text] }, finishReason: "STOP" }] };
}
