// Hooks see a conversation as text only. This carries their edits over to the host's messages, which hold more.
import type { LlmMessage } from "../core/model.ts";

export interface MessageShape<Message> {
  /** Undefined for a message that hooks do not see: one without text, or the system prompt. */
  view(message: Message): LlmMessage | undefined;
  /** The message with this text and all its other parts. Undefined if nothing is left of it. */
  withText(message: Message, text: string): Message | undefined;
  create(message: LlmMessage): Message;
}

export function viewMessages<Message>(messages: readonly Message[], shape: MessageShape<Message>): LlmMessage[] {
  return messages.flatMap((message) => shape.view(message) ?? []);
}

const isSame = (a: LlmMessage, b: LlmMessage): boolean => a.role === b.role && a.content === b.content;

/** What became of one visible message: those that were put before it, and its text ("" if it was removed). */
interface Fate {
  inserted: LlmMessage[];
  text: string;
}

async function fatesOf(before: LlmMessage[], after: LlmMessage[]): Promise<{ fates: Fate[]; appended: LlmMessage[] }> {
  if (before.length === after.length && before.every(({ role }, index) => role === after[index]?.role)) {
    return { fates: after.map(({ content }) => ({ inserted: [], text: content })), appended: [] };
  }
  const { diffArrays } = await import("diff");
  const fates: Fate[] = [];
  let [removed, added]: [LlmMessage[], LlmMessage[]] = [[], []];
  // Between two unchanged messages, a removed and an added one of the same role are one message, edited.
  const pairUp = (): void => {
    for (const { role } of removed.splice(0)) {
      const inserted = added.splice(0, added.findIndex((message) => message.role === role) + 1);
      fates.push({ text: inserted.pop()?.content ?? "", inserted });
    }
  };
  for (const change of diffArrays(before, after, { comparator: isSame })) {
    if (change.removed) removed = change.value;
    else if (change.added) added = change.value;
    else {
      pairUp();
      for (const { content } of change.value) fates.push({ inserted: added.splice(0), text: content });
    }
  }
  pairUp();
  return { fates, appended: added };
}

/** Images, tool calls and tool results stay where they are, whatever a hook does to the text around them. */
export async function editMessages<Message>(
  messages: readonly Message[],
  edited: LlmMessage[],
  shape: MessageShape<Message>,
): Promise<Message[]> {
  const { fates, appended } = await fatesOf(viewMessages(messages, shape), edited);
  const remaining = fates.values();
  const kept = messages.flatMap((message) => {
    const view = shape.view(message);
    const fate = view && remaining.next().value;
    if (!view || !fate) return [message];
    const own = fate.text === view.content ? message : shape.withText(message, fate.text);
    return [...fate.inserted.map(shape.create), ...(own ? [own] : [])];
  });
  return [...kept, ...appended.map(shape.create)];
}
