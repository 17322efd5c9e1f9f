import { UsageError } from "../core/errors.ts";
import { DIALECT_NAMES, type DialectName } from "../core/hook.ts";
import { didYouMean } from "../core/suggest.ts";

export function parseDialect(name: string): DialectName {
  const known = DIALECT_NAMES.find((dialect) => dialect === name.trim().toLowerCase());
  if (known) return known;
  throw new UsageError(
    `"${name}" is not a dialect.${didYouMean(name, DIALECT_NAMES)} The dialects are ${DIALECT_NAMES.join(", ")}.`,
  );
}

/** From a comma-separated list, or `all`. */
export function parseDialects(list: string): DialectName[] {
  return list.trim() === "all" ? [...DIALECT_NAMES] : list.split(",").map(parseDialect);
}
