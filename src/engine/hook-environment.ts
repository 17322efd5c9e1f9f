// Builds each hook's environment, and builds it again only when something in it has changed.
import type { Hook } from "../core/hook.ts";
import type { Environment } from "../core/places.ts";
import type { Redaction } from "../core/policy.ts";
import { redactEnvironment } from "../process/environment.ts";

let lastSnapshot: { values: Environment; size: number } = { values: {}, size: 0 };

/** A copy of the host's environment: the same object for as long as the values are the same. */
export function snapshotOf(env: Environment): Environment {
  const names = Object.keys(env);
  const { values, size } = lastSnapshot;
  if (names.length !== size || names.some((name) => !(name in values) || env[name] !== values[name]))
    lastSnapshot = { values: { ...env }, size: names.length };
  return lastSnapshot.values;
}

const REDACTED: WeakMap<Environment, Map<string, Environment>> = new WeakMap();

function redacted(snapshot: Environment, redaction: Redaction, requested: readonly string[]): Environment {
  const byRules = REDACTED.get(snapshot) ?? new Map<string, Environment>();
  REDACTED.set(snapshot, byRules);
  const key = JSON.stringify([redaction, requested]);
  const env = byRules.get(key) ?? redactEnvironment(snapshot, redaction, requested);
  byRules.set(key, env);
  return env;
}

/** Fills in $NAME, ${NAME} and ${NAME:-default} from what the hook may see. An unset name stays as written. */
function expanded(value: string, env: Environment): string {
  return value.replace(
    /\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})/g,
    (written: string, bare?: string, braced?: string, fallback?: string) => {
      const name = bare ?? braced ?? "";
      return (Object.hasOwn(env, name) ? env[name] : undefined) ?? fallback ?? written;
    },
  );
}

interface Built {
  snapshot: Environment;
  redaction: Redaction;
  base: Environment;
  sessionVariables: Record<string, string>;
  env: Environment;
}

function sameValues(a: Environment, b: Environment): boolean {
  for (const name in a) if (a[name] !== b[name]) return false;
  return true;
}

const BUILT: WeakMap<Hook, Built> = new WeakMap();

export function environmentFor(
  hook: Hook,
  snapshot: Environment,
  redaction: Redaction,
  sessionVariables: Record<string, string>,
): Environment {
  const known = BUILT.get(hook);
  const sameRules = known?.snapshot === snapshot && known.redaction === redaction;
  const base = sameRules ? known.base : redacted(snapshot, redaction, hook.allowedEnvVars);
  if (known?.base === base && sameValues(sessionVariables, known.sessionVariables)) return known.env;
  // These come from the event, and a value that no process can start with must not keep a guard from running.
  const startable = Object.entries(sessionVariables).map(([name, value]) => [
    name,
    value.slice(0, 4096).replaceAll("\0", ""),
  ]);
  const inherited: Environment = { ...base, ...Object.fromEntries(startable), ...hook.paths };
  const own = "env" in hook.handler ? Object.entries(hook.handler.env) : [];
  const env = { ...inherited, ...Object.fromEntries(own.map(([name, value]) => [name, expanded(value, inherited)])) };
  BUILT.set(hook, { snapshot, redaction, base, sessionVariables, env });
  return env;
}
