import type { Diagnostic } from "../../core/diagnostic.ts";
import { type Patient, warning } from "./finding.ts";

/** A vendor's own CLI brings its model, so its hooks count only where a failure blocks. */
export function examineModel({ hook, env }: Patient): Diagnostic[] {
  const { handler, dialect, onFailure } = hook;
  if (handler.type !== "prompt" && handler.type !== "agent") return [];
  const hasModel = (handler.model || env.OPENAI_MODEL) && (env.OPENAI_BASE_URL || env.OPENAI_API_KEY);
  if (hasModel || (dialect !== "hookrail" && onFailure !== "block")) return [];
  const outcome = onFailure === "block" ? "fail, and so deny every call" : "fail";
  const message = `No model is set here, so unless the host supplies one, the hook will ${outcome}. Set OPENAI_MODEL, with OPENAI_BASE_URL, OPENAI_API_KEY or both.`;
  return [warning(hook, "type", "no-model", message)];
}
