import { writeFileSync } from "node:fs";
import type WriteFileAtomic from "write-file-atomic";
import { messageOf } from "./errors.ts";
import { requirePackage } from "./places.ts";

/**
 * Replaces a file's content, or throws and leaves it as it was. A link stays a link, and without `mode` the mode stays.
 * Synchronous, because during an asynchronous write the package turns a signal into the death of the host.
 */
export function writeWhole(file: string, text: string, options: { mode?: number; fsync?: boolean } = {}): void {
  const { sync } = requirePackage("write-file-atomic") as typeof WriteFileAtomic;
  try {
    // The package's own write ignores a short count, so on a full disk it would put half a file in place.
    sync(file, "", { ...options, tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
  } catch (error) {
    throw new Error(`${file} could not be written, and is as it was (${messageOf(error)})`, { cause: error });
  }
}
