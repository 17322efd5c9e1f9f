import { withoutContextTags } from "../core/text.ts";
import { goesOn } from "../core/verdict.ts";
import { reasonOf } from "./channel.ts";
import { failedResponse } from "./tool-call.ts";
import type { ToolOutcome } from "./tool-types.ts";
import type { Turn } from "./turn.ts";

/** Both apply to the last result of the batch. The others stay as they are. */
export interface BatchOutcome {
  /** What the model is told in its place. */
  error?: string;
  context: string[];
}

export async function closeBatch(turn: Turn, outcomes: readonly ToolOutcome[]): Promise<BatchOutcome> {
  if (outcomes.length === 0 || turn.block || !turn.listens("PostToolBatch")) return { context: [] };
  const tool_calls = outcomes.map(({ call, status, output, error }) => ({
    tool_name: call.name,
    tool_input: call.args,
    tool_use_id: call.id,
    mcp_context: call.mcp,
    status,
    tool_response: error === undefined ? output : failedResponse(error),
  }));
  const verdict = await turn.fire("PostToolBatch", { tool_calls });
  const error = goesOn(verdict.decision)
    ? undefined
    : `A hook withheld the result: ${withoutContextTags(reasonOf(verdict))}`;
  return { error, context: verdict.context };
}
