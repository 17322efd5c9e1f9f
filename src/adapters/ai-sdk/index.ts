// Hooks for an agent built on Vercel's AI SDK, versions 6 and 7.
import { UsageError } from "../../core/errors.ts";
import type { Session } from "../../engine/api.ts";
import { type Agent, Lifecycle } from "../../lifecycle/index.ts";
import { Amendments } from "./amendments.ts";
import { HookedCall } from "./call.ts";
import { hookedAgentClass } from "./loop-agent.ts";
import { type AdapterOptions, mcpLookup } from "./options.ts";
import type { CallOptions, Sdk } from "./sdk.ts";
import { watchGeneration, watchStream } from "./watch.ts";

export type { AdapterOptions, McpServer } from "./options.ts";

/** The host's own `import * as ai from "ai"`. */
export type AiSdk = Record<keyof Sdk, unknown>;

/** The SDK's ways to run an agent, with their own types. */
export type Hooked<Ai extends AiSdk> = Pick<Ai, "generateText" | "streamText" | "ToolLoopAgent">;

export type HookedAgent<Ai extends AiSdk> = Hooked<Ai> & {
  /** For what the SDK knows nothing of: the session's end, compaction, tasks, wakes. */
  lifecycle: Lifecycle;
  /** The same for a subagent or an aside of `lifecycle`. `onMessage` is not inherited. */
  forAgent(agent: Agent, options?: Pick<AdapterOptions, "onMessage">): Hooked<Ai>;
};

/** The SDK's older functions for structured output have no loop, so a hook could not send the model back. */
function refusing(name: string, instead: string): () => never {
  return () => {
    throw new UsageError(`${name} cannot run with hooks. Use ${instead} with "output: Output.object({ schema })".`);
  };
}

function hook<Ai extends AiSdk>(ai: Ai, agent: Agent, options: AdapterOptions): Hooked<Ai> {
  const sdk = ai as Sdk;
  const setup = { sdk, agent, options, amendments: new Amendments(), mcpOf: mcpLookup(options.mcp) };
  const hooked = {
    async generateText(given: CallOptions): Promise<unknown> {
      const call = new HookedCall(setup, given);
      return watchGeneration(sdk.generateText, call.options, () => call);
    },
    streamText(given: CallOptions): unknown {
      const call = new HookedCall(setup, given);
      return sdk.streamText(watchStream(setup, call.options, () => call));
    },
    ToolLoopAgent: hookedAgentClass(setup),
    generateObject: refusing("generateObject", "generateText"),
    streamObject: refusing("streamObject", "streamText"),
  };
  return hooked;
}

/**
 * ```ts
 * import * as ai from "ai";
 * const { generateText, streamText, lifecycle } = withHooks(ai, hooks.openSession());
 * ```
 */
export function withHooks<Ai extends AiSdk>(ai: Ai, session: Session, options: AdapterOptions = {}): HookedAgent<Ai> {
  if (typeof ai?.ToolLoopAgent !== "function") {
    throw new UsageError(
      'withHooks takes the AI SDK itself, version 6 or 7, as its first argument: import * as ai from "ai".',
    );
  }
  const lifecycle = new Lifecycle(session, options);
  return {
    ...hook(ai, lifecycle, options),
    lifecycle,
    forAgent: (agent, own) => hook(ai, agent, { ...options, onMessage: own?.onMessage }),
  };
}
