import type { LanguageModel } from "ai";
import { messageOf, UsageError } from "../../core/errors.ts";
import { asObject } from "../../core/json.ts";
import type { Environment } from "../../core/places.ts";
import { maskSecrets } from "../../core/secrets.ts";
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
  // fetch refuses these too, but quotes them in an error that hooks and logs would get.
  if (baseURL && /^\w+:\/\/[^/]*@/.test(baseURL))
    throw new UsageError("OPENAI_BASE_URL cannot hold a login. Put the key in OPENAI_API_KEY.");
  if (apiKey && /[^ -~]/.test(apiKey.trim()))
    throw new UsageError("OPENAI_API_KEY holds a line break or a character that is not ASCII.");
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const provider = createOpenAICompatible({
    name: "openai",
    baseURL: baseURL || OPENAI_URL,
    apiKey: apiKey?.trim(),
    includeUsage: true,
  });
  return provider.chatModel(id);
}

/** With the HTTP status and the cause, which the SDK's messages leave out, and without the key, which an API may repeat. */
export function describeModelError(error: unknown, env: Environment): string {
  const { statusCode, cause } = asObject(asObject(error)?.lastError ?? error) ?? {};
  const message = messageOf(error);
  const details = [
    typeof statusCode === "number" && statusCode >= 300 && `HTTP status ${statusCode}`,
    cause instanceof Error && !message.includes(cause.message) && cause.message,
  ].filter(Boolean);
  return maskSecrets(details.length > 0 ? `${message} (${details.join(", ")})` : message, env);
}
