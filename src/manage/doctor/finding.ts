import { locateField } from "../../config/locate.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Entry, Hook } from "../../core/hook.ts";
import type { Environment } from "../../core/places.ts";
import type { ToolNames } from "../../core/tool-names.ts";
import type { HookInfo } from "../../engine/api.ts";

export interface Machine {
  projectDir: string;
  env: Environment;
  tools: ToolNames;
}

/** One hook under examination. */
export interface Patient extends Machine {
  hook: Hook;
  info: HookInfo;
}

/** Points at a field of the handler or of its group. */
export function warning(entry: Entry, field: string, code: string, message: string): Diagnostic {
  return { severity: "warning", code, message, ...locateField(entry, field) };
}

/** For a hook that cannot work as it stands. */
export function error(entry: Entry, field: string, code: string, message: string): Diagnostic {
  return { ...warning(entry, field, code, message), severity: "error" };
}
