import { HookedCall } from "./call.ts";
import type { Setup } from "./options.ts";
import type { AgentSettings, CallOptions, LoopAgent, Sdk } from "./sdk.ts";
import { watchGeneration, watchStream } from "./watch.ts";

/** An agent for one call. Hooks go on after the host's `prepareCall`, which may replace the model and the tools. */
function agentFor(
  setup: Setup,
  settings: AgentSettings,
  { abortSignal }: CallOptions,
): { agent: LoopAgent; call(): HookedCall | undefined } {
  let call: HookedCall | undefined;
  const prepareCall = async (given: CallOptions): Promise<CallOptions> => {
    call = new HookedCall(setup, { ...((await settings.prepareCall?.(given)) ?? given), abortSignal });
    return call.options;
  };
  return { agent: new setup.sdk.ToolLoopAgent({ ...settings, prepareCall }), call: () => call };
}

/** The SDK's class calls the SDK's own `generateText` and `streamText`, which cannot be replaced. */
export function hookedAgentClass(setup: Setup): Sdk["ToolLoopAgent"] {
  return class ToolLoopAgent extends setup.sdk.ToolLoopAgent {
    readonly #settings: AgentSettings;

    constructor(settings: AgentSettings) {
      super(settings);
      this.#settings = settings;
    }

    override generate(options: CallOptions): Promise<unknown> {
      const { agent, call } = agentFor(setup, this.#settings, options);
      return watchGeneration((watched) => agent.generate(watched), options, call);
    }

    override stream(options: CallOptions): PromiseLike<unknown> {
      const { agent, call } = agentFor(setup, this.#settings, options);
      return agent.stream(watchStream(setup, options, call));
    }
  };
}
