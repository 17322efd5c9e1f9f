// Not write-file-atomic: on a full disk it renames half a file into place, and it changes how the host takes signals.
import { randomUUID } from "node:crypto";
import { chmodSync, chownSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "./errors.ts";
import { statOf } from "./files.ts";

interface WriteOptions {
  /** Default: as it was. */
  mode?: number;
  /** Whether to wait for the disk. Default: true. */
  flush?: boolean;
}

/** Replaces a file's content, or throws and leaves it as it was. A link stays a link. */
export function writeWhole(file: string, text: string, { mode, flush = true }: WriteOptions = {}): void {
  const before = statOf(file);
  const target = before ? realpathSync(file) : file;
  const temporary = join(dirname(target), `.${randomUUID()}.tmp`);
  const wanted = mode ?? before?.mode;
  try {
    writeFileSync(temporary, text, { flag: "wx", mode: wanted, flush });
    // Under sudo, a user's file must not become root's. Nobody else may give a file away.
    if (before && process.getuid?.() === 0) chownSync(temporary, before.uid, before.gid);
    if (wanted !== undefined) chmodSync(temporary, wanted);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw new Error(`${file} could not be written, and is as it was (${messageOf(error)})`, { cause: error });
  }
}
