// Node's module hooks for a worker. They run on a thread of their own.
import type { InitializeHook, ResolveHook } from "node:module";
import { pathToFileURL } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { runtimeFile } from "../../core/places.ts";

let imports: MessagePort | undefined;

export const initialize: InitializeHook<MessagePort> = (port) => {
  imports = port;
};

/** Reports each import, and lends the running hookrail to a project that has not installed its own. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    const resolved = await next(specifier, context);
    imports?.postMessage(resolved.url);
    return resolved;
  } catch (error) {
    if (specifier.split("/")[0] !== "hookrail") throw error;
    return next(specifier, { ...context, parentURL: pathToFileURL(runtimeFile("module-resolver.cjs")).href });
  }
};
