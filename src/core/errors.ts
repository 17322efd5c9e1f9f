import { inspect } from "node:util";

/** The caller's own mistake. Its message names the cause and the fix, and is shown without a stack trace. */
export class UsageError extends Error {
  override name = "UsageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : typeof error === "string" ? error : inspect(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
