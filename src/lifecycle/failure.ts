import { messageOf } from "../core/errors.ts";
import type { EventFields } from "../core/events.ts";
import { asObject } from "../core/json.ts";

export type FailureReason = EventFields<"StopFailure">["error"];

/** Why a model call failed, from the HTTP status and the message of any SDK's error. */
export function classifyFailure(error: unknown): FailureReason {
  // An SDK that retries wraps the errors that it met.
  const cause = asObject(asObject(error)?.lastError ?? error);
  const status = Number(cause?.statusCode ?? cause?.status);
  const message = typeof cause?.message === "string" ? cause.message : messageOf(error);
  if (status === 429 || /rate.limit/i.test(message)) return "rate_limit";
  if (status === 401 || /unauthorized/i.test(message)) return "authentication_failed";
  if (status === 402 || status === 403 || /billing|quota/i.test(message)) return "billing_error";
  if (status >= 500) return "server_error";
  if (status >= 400) return "invalid_request";
  return /max_tokens|token limit/i.test(message) ? "max_output_tokens" : "unknown";
}
