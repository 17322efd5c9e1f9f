import { createHash } from "node:crypto";

/** 32 hex digits, fit for a file name. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
