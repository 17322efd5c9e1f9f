import type { ModelSpec } from "../../core/hook.ts";
import type { Handler, HandlerOptions } from "../handler.ts";
import { readJudgement } from "./judgement.ts";
import { createModelHandler } from "./model-handler.ts";
import { INSTRUCTIONS } from "./question.ts";

export function createHandler(options: HandlerOptions): Handler<ModelSpec> {
  return createModelHandler(options, async (question) => {
    const { generateText } = await import("ai");
    const { text } = await generateText({ ...question, system: INSTRUCTIONS });
    return readJudgement(text);
  });
}
