// Hooks for an agent built on Vercel's AI SDK, versions 6 and 7.
import { UsageError } from "../../core/errors.ts";
import type { Session } from "../../engine/api.ts";
import { type Agent, Lifecycle } from "../../lifecycle/index.ts";
import { Amendments } from "./amendments.ts";
import { HookedCall } from "./call.ts";
import { type AdapterOptions, mcpLookup } from "./options.ts";
import type { CallOptions, Part, Sdk } from "./sdk.ts";

export type { AdapterOptions, McpServer } from "./options.ts";

/** The host's own `import * as ai from "ai"`. */
export type AiSdk = Record<keyof Sdk, unknown>;

/** The SDK's two functions, with their own types. */
export type Hooked<Ai extends AiSdk> = Pick<Ai, "generateText" | "streamText">;

export type HookedAgent<Ai extends AiSdk> = Hooked<Ai> & {
  /** For what the SDK knows nothing of: the session's end, compaction, tasks, wakes. */
  lifecycle: Lifecycle;
  /** The two functions for a subagent or an aside of `lifecycle`. `onMessage` is not inherited. */
  forAgent(agent: Agent, options?: Pick<AdapterOptions, "onMessage">): Hooked<Ai>;
};

/** A stream transform that sees every way in which a stream can fail: an error part, or the stream's own error. */
function watchForFailure(call: HookedCall): () => { writable: WritableStream<Part>; readable: ReadableStream<Part> } {
  async function* watch(parts: ReadableStream<Part>): AsyncGenerator<Part> {
    try {
      for await (const part of parts) {
        if (part.type === "error") await call.fail(part.error);
        yield part;
      }
    } catch (error) {
      await call.fail(error);
      throw error;
    }
  }
  return () => {
    const { writable, readable } = new TransformStream<Part, Part>();
    return { writable, readable: ReadableStream.from(watch(readable)) };
  };
}

function hook<Ai extends AiSdk>(ai: Ai, agent: Agent, options: AdapterOptions): Hooked<Ai> {
  const sdk = ai as Sdk;
  const setup = { sdk, agent, options, amendments: new Amendments(), mcpOf: mcpLookup(options.mcp) };
  return {
    async generateText(given: CallOptions): Promise<unknown> {
      const call = new HookedCall(setup, given);
      try {
        return await sdk.generateText(call.options);
      } catch (error) {
        await call.fail(error);
        throw error;
      }
    },
    streamText(given: CallOptions): unknown {
      const call = new HookedCall(setup, given);
      const watch = agent.channel.session.listens("StopFailure") ? [watchForFailure(call)] : [];
      return sdk.streamText({
        ...call.options,
        experimental_transform: [...watch, given.experimental_transform ?? []].flat(),
      });
    },
  };
}

/**
 * ```ts
 * import * as ai from "ai";
 * const { generateText, streamText, lifecycle } = withHooks(ai, hooks.openSession());
 * ```
 */
export function withHooks<Ai extends AiSdk>(ai: Ai, session: Session, options: AdapterOptions = {}): HookedAgent<Ai> {
  if (typeof ai?.asSchema !== "function") {
    throw new UsageError('withHooks takes the AI SDK itself as its first argument: import * as ai from "ai".');
  }
  const lifecycle = new Lifecycle(session, options);
  return {
    ...hook(ai, lifecycle, options),
    lifecycle,
    forAgent: (agent, own) => hook(ai, agent, { ...options, onMessage: own?.onMessage }),
  };
}
