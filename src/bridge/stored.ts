import * as v from "valibot";
import { readTextFile } from "../config/text-file.ts";
import { UsageError } from "../core/errors.ts";

/** One of the bridge's own JSON files; undefined if there is none. */
export function readStored<T>(file: string, schema: v.GenericSchema<T>): T | undefined {
  try {
    const text = readTextFile(file);
    return text === undefined ? undefined : v.parse(schema, JSON.parse(text));
  } catch {
    throw new UsageError(`${file} is damaged, or from a newer hookrail. Delete it and run \`hookrail install\` again.`);
  }
}
