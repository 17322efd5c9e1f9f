import type { Hooks, LoadOptions } from "../../engine/api.ts";
import { findHooks } from "../find-hooks.ts";

/** For the functions that read the files afresh. */
export function optionsOf({ projectDir, dialects, env }: Hooks): LoadOptions {
  return { projectDir, dialects, env };
}

/** A number means the hook that the panel shows under it, even if the files have changed since they were loaded. */
export function lastingSelector(hooks: Hooks, selector: string | undefined): string | undefined {
  if (selector === undefined || !/^\d+$/.test(selector)) return selector;
  const [hook] = findHooks(hooks.inspect(), selector);
  return hook && hook.name !== selector ? hook.fingerprint : selector;
}
