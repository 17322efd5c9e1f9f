// The package's "hookrail/hook" export. Every module hook imports it, so it loads next to nothing.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { HookFunction } from "../../core/answer.ts";
import type { EventName } from "../../core/events.ts";

export type { HookAnswer, HookContext, HookEvent, HookFunction } from "../../core/answer.ts";
export type { EventName } from "../../core/events.ts";

export type HookHandlers = { readonly [E in EventName]?: HookFunction<E> };

const require: NodeJS.Require = createRequire(import.meta.url);

function fileThatCalled(callee: (...args: never[]) => unknown): string | undefined {
  const { prepareStackTrace } = Error;
  const trace: { stack?: string } = {};
  Error.prepareStackTrace = (_error, [caller]) => caller?.getFileName();
  Error.captureStackTrace(trace, callee);
  const file = trace.stack;
  Error.prepareStackTrace = prepareStackTrace;
  return file?.startsWith("file:") ? fileURLToPath(file) : file;
}

function isMainScript(file: string): boolean {
  try {
    return require.resolve(process.argv[1] ?? "") === file;
  } catch {
    return false;
  }
}

/**
 * Types a file's handlers, one for each event. Make the result the file's default export.
 * Started as `node guard.mjs`, the file is also an ordinary command hook: it answers the event on its stdin.
 *
 * @example
 * export default defineHook({
 *   BeforeTool({ tool_input }) {
 *     if (String(tool_input.command).includes("--force")) return { decision: "deny", reason: "Not by force." };
 *   },
 * });
 */
export function defineHook(handlers: HookHandlers): HookHandlers {
  const file = fileThatCalled(defineHook);
  if (file !== undefined && isMainScript(file)) {
    const standalone: { runStandalone(file: string): void } = require("../../../runtime/standalone-hook.cjs");
    standalone.runStandalone(file);
  }
  return handlers;
}
