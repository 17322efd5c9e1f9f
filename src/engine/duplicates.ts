import type { Hook } from "../core/hook.ts";
import { canonicalJson } from "../core/json.ts";
import type { Policy } from "../core/policy.ts";
import { DIALECTS, protocolOf } from "../dialects/index.ts";

interface Keys {
  /** Everything that affects a run. */
  exact: string;
  /** In Codely's layout, the same name and command are enough. */
  loose?: string;
}

const KEYS: WeakMap<Hook, Keys> = new WeakMap();

/** An extension's copy differs from others if its dialect says so, or if it names the extension's own folder. */
function extensionOf({ extension, dialect, handler, paths }: Hook): string | undefined {
  if (extension === undefined || DIALECTS[dialect].runsPluginCopies) return extension;
  const text = JSON.stringify(handler);
  return DIALECTS[dialect].extensionVariables.some((name) => name in paths && text.includes(name))
    ? extension
    : undefined;
}

function keysOf(hook: Hook): Keys {
  let keys = KEYS.get(hook);
  if (!keys) {
    const {
      name,
      named,
      handler,
      timeoutMs,
      onFailure,
      once,
      background,
      allowedEnvVars,
      rewakeMessage,
      vendorEvent,
      owner,
    } = hook;
    const common = [protocolOf(hook).family, vendorEvent, name, owner, extensionOf(hook), once, background];
    const loose = DIALECTS[hook.dialect].projectCopyWins && handler.type === "command";
    keys = {
      exact: canonicalJson([...common, handler, timeoutMs, onFailure, allowedEnvVars, rewakeMessage]),
      loose: loose
        ? canonicalJson([...common, hook.dialect, handler.command, handler.args, named || handler.env])
        : undefined,
    };
    KEYS.set(hook, keys);
  }
  return keys;
}

/** The copy of the highest rank is kept, so that no project's options or redaction come to govern a system's or user's guard. */
function rankOf({ scope, dialect }: Hook): number {
  const scopes = DIALECTS[dialect].projectCopyWins
    ? ["extension", "user", "project", "system"]
    : ["extension", "project", "user", "system"];
  return scopes.indexOf(scope);
}

/** Each copy that need not run, with the one that runs in its place. The hooks must all be able to run. */
export function duplicatesAmong(steps: readonly { hook: Hook; policy: Policy }[]): Map<Hook, Hook> {
  const dropped = new Map<Hook, Hook>();
  if (steps.length < 2) return dropped;
  const kept = new Map<string, Hook>();
  for (const { hook, policy } of steps) {
    const { exact, loose } = keysOf(hook);
    const keys = [`${policy.strict}${exact}`, ...(loose ? [loose] : [])];
    const earlier = keys.map((key) => kept.get(key)).find(Boolean);
    const displaces = earlier !== undefined && rankOf(hook) > rankOf(earlier);
    if (earlier && !displaces) {
      dropped.set(hook, earlier);
      continue;
    }
    if (earlier) dropped.set(earlier, hook);
    for (const key of keys) kept.set(key, hook);
  }
  return dropped;
}
