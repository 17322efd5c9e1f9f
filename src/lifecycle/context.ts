import { inContextTag } from "../core/text.ts";

/** A prompt or a tool's result, followed by what hooks add to it. */
export function withContext(text: string, context: readonly string[]): string {
  return context.length > 0 ? `${text}\n\n${inContextTag(context)}` : text;
}
