// From the SDK's request to the one that hooks see, and back.
import { isDeepStrictEqual } from "node:util";
import { withoutUndefined } from "../../core/json.ts";
import type { LlmRequest } from "../../core/model.ts";
import { inContextTag } from "../../core/text.ts";
import { editMessages, type MessageShape, type Turn, viewMessages } from "../../lifecycle/index.ts";
import { withoutFeedback } from "./feedback.ts";
import type { Setup } from "./options.ts";
import { type Message, type ModelParams, partsOf, textOf } from "./sdk.ts";

/** The SDK and Gemini's API give these the same names. */
const SETTINGS: readonly string[] = [
  "temperature",
  "maxOutputTokens",
  "topP",
  "topK",
  "stopSequences",
  "presencePenalty",
  "frequencyPenalty",
  "seed",
];

const SHAPE: MessageShape<Message> = {
  view(message) {
    if (message.role !== "user" && message.role !== "assistant") return undefined;
    const content = textOf(partsOf(message));
    return content === "" ? undefined : { role: message.role === "user" ? "user" : "model", content };
  },
  withText(message, text) {
    const first = partsOf(message).findIndex(({ type }) => type === "text");
    const content = partsOf(message).flatMap((part, index) => {
      if (part.type !== "text") return part;
      return index === first && text !== "" ? { ...part, text } : [];
    });
    return content.length > 0 ? { ...message, content } : undefined;
  },
  create: ({ role, content }) =>
    role === "system"
      ? { role, content }
      : { role: role === "user" ? "user" : "assistant", content: [{ type: "text", text: content }] },
};

export function messageWithContext(message: Message, context: readonly string[], where: "before" | "after"): Message {
  if (context.length === 0) return message;
  const tag = { type: "text", text: inContextTag(context) };
  return { ...message, content: where === "before" ? [tag, ...partsOf(message)] : [...partsOf(message), tag] };
}

/** The conversation with all that hooks have added to it. */
export function promptWithContext({ agent, amendments }: Setup, turn: Turn, prompt: readonly Message[]): Message[] {
  const isUser = ({ role }: Message): boolean => role === "user";
  const exact = prompt.findLast((message) => isUser(message) && textOf(partsOf(message)) === turn.prompt);
  const opening = exact ?? prompt.findLast(isUser);
  const messages = withoutFeedback(
    amendments
      .withoutDeniedPrompts(prompt)
      .map((message) =>
        message === opening ? messageWithContext(message, turn.context, "after") : amendments.applyTo(message),
      ),
  );
  // The session's context stays in one place, so that providers can cache the prefix.
  const first = messages.find(isUser);
  return messages.map((message) =>
    message === first ? messageWithContext(message, agent.context, "before") : message,
  );
}

export function requestOf(model: string, params: ModelParams): LlmRequest {
  const config = withoutUndefined(Object.fromEntries(SETTINGS.map((name) => [name, params[name]])));
  return { model, messages: viewMessages(params.prompt, SHAPE), config };
}

export async function withEdits(
  turn: Turn,
  params: ModelParams,
  before: LlmRequest,
  after: LlmRequest,
): Promise<ModelParams> {
  const config = after.config ?? {};
  for (const name of Object.keys(config).filter((key) => !SETTINGS.includes(key))) {
    const message = `A BeforeModel hook set config.${name}, which is ignored. These can be set: ${SETTINGS.join(", ")}.`;
    turn.channel.emit({ type: "warning", code: "unknown-setting", message });
  }
  const unchanged = isDeepStrictEqual(before.messages, after.messages);
  const prompt = unchanged ? params.prompt : await editMessages(params.prompt, after.messages, SHAPE);
  return { ...params, ...Object.fromEntries(SETTINGS.map((name) => [name, config[name] ?? undefined])), prompt };
}
