import { inContextTag, withoutContextTags } from "../../core/text.ts";
import { withContext } from "../../lifecycle/context.ts";
import type { BatchOutcome, Turn } from "../../lifecycle/index.ts";
import { type Message, type Part, partsOf, type ToolOutput, textOf } from "./sdk.ts";

export function outputText({ type, value, reason }: ToolOutput): string {
  if (type === "content") return textOf(value as Part[]);
  return typeof value === "string" ? value : (reason ?? JSON.stringify(value) ?? "");
}

export function outputWithoutTags(output: ToolOutput): ToolOutput {
  const { type, value } = output;
  if (type === "content") {
    const escapedPart = (part: Part): Part => (part.text ? { ...part, text: withoutContextTags(part.text) } : part);
    return { ...output, value: (value as Part[]).map(escapedPart) };
  }
  if (typeof value === "string") return { ...output, value: withoutContextTags(value) };
  const json = JSON.stringify(value) ?? "";
  const escaped = withoutContextTags(json);
  return escaped === json ? output : { ...output, value: JSON.parse(escaped) };
}

export function outputWithContext(output: ToolOutput, context: readonly string[]): ToolOutput {
  if (context.length === 0) return output;
  if (output.type === "content") {
    return { ...output, value: [...(output.value as Part[]), { type: "text", text: inContextTag(context) }] };
  }
  const failed = output.type !== "text" && output.type !== "json";
  return { type: failed ? "error-text" : "text", value: withContext(outputText(output), context) };
}

function saying(prompt: string, messages: readonly Message[]): Message[] {
  return messages.filter((message) => message.role === "user" && textOf(partsOf(message)) === prompt);
}

/** Changes to messages that the SDK or the host has already recorded. They are made in every later request. */
export class Amendments {
  readonly #byCall: Map<string | undefined, { of: string | undefined; change: BatchOutcome }[]> = new Map();
  /** With how often the same words had been sent before. Those messages stay. */
  readonly #deniedPrompts: Map<string, number> = new Map();

  /** A chat keeps a denied prompt in its history, and would send it with the next one. */
  notePrompt({ prompt, block }: Turn, messages: readonly Message[]): void {
    if (!block) this.#deniedPrompts.delete(prompt);
    else if (block.event === "BeforeAgent" && block.decision === "deny" && !this.#deniedPrompts.has(prompt))
      this.#deniedPrompts.set(prompt, saying(prompt, messages).length - 1);
  }

  withoutDeniedPrompts(messages: readonly Message[]): Message[] {
    const denied = [...this.#deniedPrompts].flatMap(([prompt, sent]) => saying(prompt, messages).slice(sent));
    return messages.filter((message) => !denied.includes(message));
  }

  /** Some providers reuse ids, so a result is known by its text too, where there is one yet. */
  add({ toolCallId, output }: Pick<Part, "toolCallId" | "output">, change: BatchOutcome): void {
    if (change.error === undefined && change.context.length === 0) return;
    const of = output === undefined ? undefined : outputText(output as ToolOutput);
    const earlier = this.#byCall.get(toolCallId) ?? [];
    // What was added while the host still ran the call belongs to this result.
    const waiting = of !== undefined && earlier[0]?.of === undefined ? earlier.shift()?.change.context : undefined;
    const context = [...(waiting ?? []), ...change.context];
    this.#byCall.set(toolCallId, [{ of, change: { ...change, context } }, ...earlier]);
  }

  applyTo(message: Message): Message {
    if (message.role !== "tool" || this.#byCall.size === 0) return message;
    return {
      ...message,
      content: partsOf(message).map((part) => (part.type === "tool-result" ? this.#amend(part) : part)),
    };
  }

  #amend(part: Part): Part {
    const output = part.output as ToolOutput;
    const change = this.#byCall
      .get(part.toolCallId)
      ?.find(({ of }) => of === undefined || of === outputText(output))?.change;
    if (!change) return part;
    const left = change.error === undefined ? output : { type: "error-text", value: change.error };
    return { ...part, output: outputWithContext(left, change.context) };
  }
}
