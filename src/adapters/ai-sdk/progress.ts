// A tool may be an async generator. The SDK shows each value that it yields, and takes the last for the result.
type Progress = (output: unknown) => void;

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> => Symbol.asyncIterator in Object(value);

export async function lastOf(outputs: unknown, progress?: Progress): Promise<unknown> {
  if (!isAsyncIterable(outputs)) return outputs;
  let last: unknown;
  for await (last of outputs) progress?.(last);
  return last;
}

/** What `run` reports on its way, then its result. */
export function withProgress(run: (progress: Progress) => Promise<unknown>): AsyncIterable<unknown> {
  return new ReadableStream({
    async start(controller) {
      let last: { output: unknown } | undefined;
      const result = await run((output) => {
        last = { output };
        controller.enqueue(output);
      });
      if (!last || last.output !== result) controller.enqueue(result);
      controller.close();
    },
  });
}
