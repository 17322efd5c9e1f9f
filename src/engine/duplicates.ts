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

function keysOf(hook: Hook): Keys {
  let keys = KEYS.get(hook);
  if (!keys) {
    const { name, handler, timeoutMs, onFailure, once, background, allowedEnvVars, rewakeMessage, vendorEvent, owner } =
      hook;
    const common = [protocolOf(hook).family, vendorEvent, name, owner, hook.extension];
    const loose = DIALECTS[hook.dialect].projectCopyWins && handler.type === "command";
    keys = {
      exact: canonicalJson([
        ...common,
        handler,
        timeoutMs,
        onFailure,
        once,
        background,
        allowedEnvVars,
        rewakeMessage,
        hook.extension && hook.paths,
      ]),
      loose: loose ? canonicalJson([...common, hook.dialect, handler.command, handler.args]) : undefined,
    };
    KEYS.set(hook, keys);
  }
  return keys;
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
    const displaces =
      earlier?.dialect === hook.dialect && loose !== undefined && hook.scope === "project" && earlier.scope === "user";
    if (earlier && !displaces) {
      dropped.set(hook, earlier);
      continue;
    }
    if (earlier) dropped.set(earlier, hook);
    for (const key of keys) kept.set(key, hook);
  }
  return dropped;
}
