// How a call's steps and failures reach the hooks. The SDK's agent class takes these options from another place than the
// rest, and before the call exists.
import type { HookedCall } from "./call.ts";
import type { Setup } from "./options.ts";
import type { CallOptions, Part, Step } from "./sdk.ts";

type Watched = () => HookedCall | undefined;

function withStepNotice(options: CallOptions, call: Watched): CallOptions {
  const { onStepEnd, onStepFinish } = options;
  return {
    ...options,
    [onStepEnd ? "onStepEnd" : "onStepFinish"]: async (step: Step) => {
      await call()?.notice(step);
      await (onStepEnd ?? onStepFinish)?.(step);
    },
  };
}

export async function watchGeneration(
  generate: (options: CallOptions) => PromiseLike<unknown>,
  options: CallOptions,
  call: Watched,
): Promise<unknown> {
  try {
    return await generate(withStepNotice(options, call));
  } catch (error) {
    await call()?.fail(error);
    throw error;
  }
}

/** Adds a transform that sees every way in which a stream can fail: an error part, or the stream's own error. */
export function watchStream({ agent }: Setup, options: CallOptions, call: Watched): CallOptions {
  const noticed = withStepNotice(options, call);
  if (!agent.channel.session.listens(agent.role.kind === "subagent" ? "SubagentStop" : "StopFailure")) return noticed;
  async function* watch(parts: ReadableStream<Part>): AsyncGenerator<Part> {
    try {
      for await (const part of parts) {
        if (part.type === "error") await call()?.fail(part.error);
        yield part;
      }
    } catch (error) {
      await call()?.fail(error);
      throw error;
    }
  }
  const transform = (): { writable: WritableStream<Part>; readable: ReadableStream<Part> } => {
    const { writable, readable } = new TransformStream<Part, Part>();
    return { writable, readable: ReadableStream.from(watch(readable)) };
  };
  return { ...noticed, experimental_transform: [transform, options.experimental_transform ?? []].flat() };
}
