import * as v from "valibot";
import { readTextFile } from "../config/text-file.ts";
import { UsageError } from "../core/errors.ts";
import { tryParseJson } from "../core/json.ts";

/** One of the bridge's own JSON files; undefined if there is none. */
export function readStored<T>(file: string, schema: v.GenericSchema<T>): T | undefined {
  const text = readTextFile(file);
  if (text === undefined) return undefined;
  const result = v.safeParse(schema, typeof text === "string" ? tryParseJson(text) : undefined);
  if (result.success) return result.output;
  throw new UsageError(`${file} is damaged, or from a newer hookrail. Delete it and run \`hookrail install\` again.`);
}
