// Applies verdicts around a host's session, turns, model calls and tool calls, whatever its framework.
export { inContextTag } from "../core/text.ts";
export type { Agent, Respond, TurnOptions, TurnResult } from "./agent.ts";
export type { BatchOutcome } from "./batch.ts";
export { withContext } from "./context.ts";
export {
  describeEvent,
  HookBlock,
  type HostEvent,
  type LifecycleOptions,
  type Permission,
  type Question,
} from "./host.ts";
export { type Compaction, Lifecycle } from "./lifecycle.ts";
export { editMessages, type MessageShape, viewMessages } from "./message-edits.ts";
export type { ModelCall } from "./model-call.ts";
export { touchesHooks } from "./self-protection.ts";
export { textForModel } from "./tool-call.ts";
export type { HostTool, Toolbox, ToolOutcome, ToolRequest } from "./tool-types.ts";
export type { Turn } from "./turn.ts";
