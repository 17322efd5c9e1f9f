import { statOf } from "../../core/files.ts";
import { failed } from "../../core/outcome.ts";
import type { ModuleOutcome } from "./messages.ts";

/** Changes whenever the file does. Undefined if there is no such file. */
export function stampOf(path: string): string | undefined {
  const info = statOf(path);
  return info?.isFile() ? `${info.ino} ${info.size} ${info.ctimeMs}` : undefined;
}

export function missingModule(path: string): ModuleOutcome {
  return failed("missing-script", `cannot find its module, ${path}`);
}
