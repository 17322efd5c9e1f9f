// The calls of one reply with their results, as PostToolBatch reports them.
import { messageOf } from "../../core/errors.ts";
import type { ToolOutcome, Turn } from "../../lifecycle/index.ts";
import { type Amendments, outputText } from "./amendments.ts";
import { callOf } from "./approvals.ts";
import { isFeedback } from "./feedback.ts";
import { isOwnCall, type Message, type Part, partsOf, type Step, type ToolOutput } from "./sdk.ts";

/** What the lifecycle ran, by the model's id for the call. */
type Known = ReadonlyMap<string | undefined, ToolOutcome>;

const bareOutcome = (call: Part): Pick<ToolOutcome, "call" | "context"> => ({
  call: { ...callOf(call), id: call.toolCallId },
  context: [],
});

function outcomeInStep(part: Part): ToolOutcome {
  return part.type === "tool-error"
    ? { ...bareOutcome(part), status: "error", error: messageOf(part.error) }
    : { ...bareOutcome(part), status: "success", output: part.output };
}

export function outcomesOfStep({ content }: Step, known: Known): ToolOutcome[] {
  return content
    .filter((part) => /^tool-(result|error)$/.test(part.type) && !part.providerExecuted && !isFeedback(part))
    .map((part) => known.get(part.toolCallId) ?? outcomeInStep(part));
}

function outcomeInMessages(call: Part, output: ToolOutput): ToolOutcome {
  const status =
    output.type === "execution-denied" ? "cancelled" : output.type.startsWith("error") ? "error" : "success";
  const result = status === "success" ? { output: output.value } : { error: outputText(output) };
  return { ...bareOutcome(call), status, ...result };
}

/** The SDK returns in mid-batch for a call that the host runs or must approve. The next request brings the rest. */
export async function closeCarriedBatch(
  turn: Turn,
  messages: readonly Message[],
  known: Known,
  amendments: Amendments,
): Promise<void> {
  const [reply, ...answers] = messages.slice(messages.findLastIndex(({ role }) => role !== "tool"));
  const results = answers.flatMap(partsOf).filter((part) => part.type === "tool-result" && !isFeedback(part));
  const last = results.at(-1);
  if (!reply || !last) return;
  const calls = new Map(
    partsOf(reply)
      .filter(isOwnCall)
      .map((call) => [call.toolCallId, call]),
  );
  const outcomes = results.map(
    (result) =>
      known.get(result.toolCallId) ??
      outcomeInMessages(calls.get(result.toolCallId) ?? result, result.output as ToolOutput),
  );
  amendments.add(last, await turn.closeBatch(outcomes));
}
