import type { LanguageModel } from "ai";
import { UsageError } from "../../core/errors.ts";
import type { Environment } from "../../core/places.ts";
import type { HookModel } from "../handler.ts";

const OPENAI_URL: string = "https://api.openai.com/v1";

export interface ModelChoice {
  /** The host's model. It wins over the environment. */
  model?: HookModel | undefined;
  /** The name that a hook or a flag asks for. A host that gives one fixed model is not asked for others. */
  name?: string | undefined;
  env: Environment;
}

/** The host's model, else the endpoint that the `OPENAI_*` variables name. Throws a UsageError that says what to set. */
export async function resolveModel({ model, name, env }: ModelChoice): Promise<LanguageModel> {
  if (model !== undefined) return typeof model === "function" ? model(name) : model;
  const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = env;
  const id = name || env.OPENAI_MODEL;
  if (!id || !(baseURL || apiKey)) {
    throw new UsageError(
      "No model is configured. Set OPENAI_MODEL, with OPENAI_BASE_URL, OPENAI_API_KEY or both. A program that uses the library can pass `model` instead.",
    );
  }
  if (baseURL && !/^https?:\/\//i.test(baseURL))
    throw new UsageError("OPENAI_BASE_URL must start with http:// or https://.");
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const provider = createOpenAICompatible({
    name: "openai",
    baseURL: baseURL || OPENAI_URL,
    apiKey,
    includeUsage: true,
  });
  return provider.chatModel(id);
}
