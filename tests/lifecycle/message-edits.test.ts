import fc from "fast-check";
import { expect, test } from "vitest";
import type { LlmMessage } from "../../src/core/model.ts";
import { editMessages, type MessageShape, viewMessages } from "../../src/lifecycle/message-edits.ts";

type Message = LlmMessage & { attachment?: number };

const shape: MessageShape<Message> = {
  view: ({ role, content }) => (content === "" ? undefined : { role, content }),
  withText: (message, content) =>
    content === "" && message.attachment === undefined ? undefined : { ...message, content },
  create: (message) => message,
};
const text = (...contents: string[]) =>
  fc.record({ role: fc.constantFrom("user" as const, "model" as const), content: fc.constantFrom(...contents) });

test("whatever a hook returns becomes the text, and every other part survives in order", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(text("", "a", "b", "c")), fc.array(text("a", "b", "x")), async (before, edited) => {
      const messages = before.map((message, attachment) => ({ ...message, attachment }));
      const after = await editMessages(messages, edited, shape);
      expect(viewMessages(after, shape)).toEqual(edited);
      expect(after.flatMap(({ attachment }) => attachment ?? [])).toEqual(before.map((_, index) => index));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("an image stays with its edited text when a message is put in front", async () => {
  const edited: LlmMessage[] = [
    { role: "system", content: "rules" },
    { role: "user", content: "see [masked]" },
  ];
  expect(await editMessages([{ role: "user", content: "see secret", attachment: 1 }], edited, shape)).toEqual([
    edited[0],
    { ...edited[1], attachment: 1 },
  ]);
});
