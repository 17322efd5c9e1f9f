import type { JsonObject } from "../../core/json.ts";
import type { Environment } from "../../core/places.ts";
import { codely } from "./codely.ts";
import { gemini } from "./gemini.ts";
import type { HostName } from "./host.ts";
import { qwen } from "./qwen.ts";

/** Which host sent a payload. Some events look the same from Gemini CLI and Codely; `env`, a hook's own, settles that. */
export function recogniseHost(payload: JsonObject, env: Environment = {}): HostName | undefined {
  const { hook_event_name: event, transcript_path: transcript } = payload;
  if (typeof payload.event === "string" && event === undefined) return "dotcraft-events";
  if (typeof payload.hookEventName === "string") return "dotcraft";
  if (typeof event !== "string") return undefined;
  const [inQwen, inGemini, inCodely] = [qwen, gemini, codely].map((host) => Object.hasOwn(host.events, event));
  const onlyNative = inCodely && !inQwen && event !== "FileChanged";
  if (payload.timestamp === undefined && !onlyNative) return "claude";
  const folder =
    typeof transcript === "string" ? /[\\/]\.(qwen|gemini|codely)(-cli)?[\\/]/.exec(transcript)?.[1] : undefined;
  if (!inCodely) return "qwen";
  if (folder === "codely" || env.CODELY_PROJECT_DIR) return "codely";
  // Qwen Code always sends a permission mode, Codely when it knows one, and Gemini CLI never.
  if (inQwen && (folder === "qwen" || env.QWEN_PROJECT_DIR || payload.permission_mode !== undefined)) return "qwen";
  return inGemini && payload.permission_mode === undefined ? "gemini" : "codely";
}
