import { InvalidArgumentError } from "commander";
import { MAX_TIMEOUT_MS } from "../core/limits.ts";

/** The longest that a timer can wait. */
export const MAX_SECONDS: number = Math.floor(MAX_TIMEOUT_MS / 1000);

/** Parses the value of a flag. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
