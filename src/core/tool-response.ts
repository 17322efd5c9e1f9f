// A tool's result may be any JSON value. These find, and replace, the text in it that a model would read.
import { asObject, asText, isObject, tryParseJson } from "./json.ts";

function partsText(parts: unknown): string | undefined {
  if (typeof parts === "string") return parts;
  if (isObject(parts)) return typeof parts.text === "string" ? parts.text : undefined;
  const texts = Array.isArray(parts) ? parts.flatMap((part: unknown) => partsText(part) ?? []) : [];
  return texts.length > 0 ? texts.join("\n") : undefined;
}

export function responseText(response: unknown): string {
  if (!isObject(response)) return typeof response === "string" ? response : (JSON.stringify(response) ?? "");
  if ("llmContent" in response) return partsText(response.llmContent) ?? JSON.stringify(response.llmContent) ?? "";
  if (typeof response.stdout === "string") return [response.stdout, asText(response.stderr)].filter(Boolean).join("\n");
  const content = asObject(response.file)?.content;
  if (typeof content === "string") return content;
  return (Array.isArray(response.content) ? partsText(response.content) : undefined) ?? JSON.stringify(response);
}

/** A result of the same shape that holds `text` instead. No copy of the old text is left in it. */
export function withResponseText(response: unknown, text: string): unknown {
  const result = reshaped(response, text);
  if (!isObject(response) || !response.error || !isObject(result)) return result;
  return { ...result, error: typeof response.error === "string" ? text : { message: text } };
}

function reshaped(response: unknown, text: string): unknown {
  if (typeof response === "string") return text;
  if (!isObject(response)) return tryParseJson(text) ?? text;
  if ("llmContent" in response) return { llmContent: text, returnDisplay: text };
  if (typeof response.stdout === "string")
    return { ...response, stdout: text, ...("stderr" in response && { stderr: "" }) };
  if (isObject(response.file) && typeof response.file.content === "string")
    return { ...response, file: { ...response.file, content: text } };
  if (Array.isArray(response.content) && partsText(response.content) !== undefined) {
    const { structuredContent: _copy, ...rest } = response;
    return { ...rest, content: [{ type: "text", text }] };
  }
  return tryParseJson(text) ?? text;
}

export function isFailedResponse(response: unknown): boolean {
  return isObject(response) && Boolean(response.error);
}
