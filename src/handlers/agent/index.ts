import type { ModelSpec } from "../../core/hook.ts";
import type { Handler, HandlerOptions } from "../handler.ts";
import { createModelHandler } from "../prompt/model-handler.ts";

export function createHandler(options: HandlerOptions): Handler<ModelSpec> {
  return createModelHandler(options, async (question, { projectDir }) => {
    const { verify } = await import("./verifier.ts");
    return verify(question, projectDir);
  });
}
