import type { Verdict } from "../core/verdict.ts";
import type { Firing } from "../dialects/hosts/index.ts";
import { emptyVerdict } from "../engine/merge.ts";

/** The verdict on an event that its hooks could not judge. A tool call is denied; anything else goes on, with a warning. */
export function unjudged({ event, fields }: Firing, why: string): Verdict {
  if (event === "BeforeTool") return { ...emptyVerdict(fields), decision: "deny", reason: why };
  return { ...emptyVerdict(fields), warnings: [{ code: "error", message: why }] };
}
