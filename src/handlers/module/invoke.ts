// Calling a loaded module, in the process that loaded it.
import { inspect } from "node:util";
import type { HookContext } from "../../core/answer.ts";
import { messageOf } from "../../core/errors.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { failed } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";
import type { ModuleOutcome } from "./messages.ts";

/** `what` completes the sentence `Hook "x" ...`. The stack goes where the log of a run shows it. */
export function thrown(what: string, error: unknown): ModuleOutcome {
  return { ...failed("error", `${what}: ${excerpt(messageOf(error), 500)}`), stderr: inspect(error) };
}

/** TypeScript compiled to CommonJS has its default export inside another. */
function handlersOf(exported: unknown): JsonObject {
  if (!isObject(exported)) return {};
  return exported.default === undefined || exported.default === exported ? exported : handlersOf(exported.default);
}

export async function invoke(
  namespace: unknown,
  event: string,
  payload: JsonObject,
  context: HookContext,
): Promise<ModuleOutcome> {
  const handlers = handlersOf(namespace);
  const handler = handlers[event];
  if (typeof handler !== "function") {
    const handlesOnly = Object.keys(handlers).filter((name) => typeof handlers[name] === "function");
    const has = handlesOnly.length > 0 ? `, only for ${handlesOnly.join(", ")}` : "";
    const message = `has no handler for ${event}${has}. Write: export default defineHook({ ${event}() {} })`;
    return { ...failed("error", message), handlesOnly };
  }
  try {
    return { kind: "returned", value: await handler.call(handlers, payload, context) };
  } catch (error) {
    return thrown("threw", error);
  }
}

/** Sends what is written to the stream, by `console.log` or otherwise, to `sink` instead. */
export function divert(stream: NodeJS.WriteStream, sink: (text: string) => void): void {
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    sink(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
    const done = rest.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  };
}
