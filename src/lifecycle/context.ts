import { inContextTag } from "../core/text.ts";

/** A prompt or a tool's result, followed by what hooks add to it. */
export function withContext(text: string, context: readonly string[]): string {
  return context.length > 0 ? `${text}\n\n${inContextTag(context)}` : text;
}

/** A tool's text, escaped as a hook's is, so that a file or a web page cannot pass for a hook's context. */
export function withoutContextTags(text: string): string {
  return inContextTag([text]).slice("<hook_context>".length, -"</hook_context>".length);
}
