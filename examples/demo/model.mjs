/** An AI SDK model that plays back a script, whatever it is told. `onStep` is awaited before each reply. */
export function scriptedModel(script, onStep) {
  const steps = script.entries();
  return {
    specificationVersion: "v3",
    provider: "demo",
    modelId: "scripted",
    supportedUrls: {},
    async doGenerate() {
      const [index, step] = steps.next().value ?? [-1, { text: "My script has ended." }];
      await onStep(step);
      const { text, tool, input } = step;
      return {
        content: [
          tool
            ? { type: "tool-call", toolCallId: `call-${index}`, toolName: tool, input: JSON.stringify(input) }
            : { type: "text", text },
        ],
        finishReason: { unified: tool ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  };
}
