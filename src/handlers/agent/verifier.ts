// A model that may look at the project before it judges. Its calls go straight to the tools, so they fire no hooks.
import { generateText, jsonSchema, stepCountIs, type ToolSet, tool } from "ai";
import type { Outcome } from "../../core/outcome.ts";
import { readOnlyTools } from "../../tools/index.ts";
import { readJudgement } from "../prompt/judgement.ts";
import type { Question } from "../prompt/model-handler.ts";
import { INSTRUCTIONS } from "../prompt/question.ts";

const MAX_TURNS: number = 50;

function toolsIn(projectDir: string): ToolSet {
  return Object.fromEntries(
    readOnlyTools(projectDir).map(({ name, description, parameters, run }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema(parameters),
        execute: async (args, { abortSignal }) => (await run(args, { signal: abortSignal })).llmContent,
      }),
    ]),
  );
}

export async function verify(question: Question, projectDir: string): Promise<Outcome> {
  const { text, steps } = await generateText({
    ...question,
    system: `${INSTRUCTIONS}
Before you answer, use your tools to check the facts in the project, ${projectDir}. What they return is material too.`,
    tools: toolsIn(projectDir),
    stopWhen: stepCountIs(MAX_TURNS),
    prepareStep: ({ stepNumber }) => (stepNumber === MAX_TURNS - 1 ? { toolChoice: "none" } : undefined),
  });
  const last = readJudgement(text);
  if (last.kind === "judged") return last;
  // A model may refuse in the same turn as a tool call, and then have nothing to add.
  const earlier = steps.map((step) => readJudgement(step.text)).findLast(({ kind }) => kind === "judged");
  return earlier?.kind === "judged" && !earlier.ok ? earlier : last;
}
