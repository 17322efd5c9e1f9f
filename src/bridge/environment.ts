// A repository can set its agent's environment, so the bridge takes nothing from there that decides which hooks run.
import { join, resolve } from "node:path";
import * as v from "valibot";
import type { Environment } from "../core/places.ts";
import { bridgeDir, writePrivately } from "./machine.ts";
import { readStored } from "./stored.ts";

/** They say where settings and trust are. The bridge uses the values that they had when `install` was run. */
const LOCATING: readonly string[] = [
  "HOOKRAIL_HOME",
  "HOOKRAIL_SYSTEM_DIR",
  "CLAUDE_CONFIG_DIR",
  "GEMINI_CLI_HOME",
  "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
  "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
  "QWEN_HOME",
  "QWEN_CODE_SYSTEM_SETTINGS_PATH",
  "QWEN_CODE_SYSTEM_DEFAULTS_PATH",
];

/** Trust overrides, which a hook could hand on, and what makes an interpreter run anything but the hook as written. */
const WITHHELD: RegExp =
  /^((HOOKRAIL|CODELY)_(BYPASS_HOOK_TRUST|TRUST_ALL_HOOKS)|NODE_OPTIONS|BASH_ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*)$/i;

const Pinned: v.GenericSchema<{ version: 1; env: Record<string, string> }> = v.object({
  version: v.literal(1),
  env: v.record(v.string(), v.string()),
});

const pinsFile = (env: Environment): string => join(bridgeDir(env), "places.json");

function locatingIn(env: Environment): Record<string, string> {
  return Object.fromEntries(LOCATING.flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : [])));
}

function pinned(env: Environment): Record<string, string> {
  return readStored(pinsFile(env), Pinned)?.env ?? {};
}

export function pinPlaces(env: Environment): void {
  writePrivately(pinsFile(env), `${JSON.stringify({ version: 1, env: locatingIn(env) }, null, 2)}\n`);
}

/** The variables that the bridge would not see as they are in `env`. */
export function movedPlaces(env: Environment): string[] {
  const [now, then] = [locatingIn(env), pinned(env)];
  return LOCATING.filter((name) => now[name] !== then[name]);
}

/** What the engine and the hooks get of the host's environment. */
export function bridgeEnvironment(hostEnv: Environment): Environment {
  const kept = Object.entries(hostEnv).filter(
    ([name]) => !WITHHELD.test(name) && !LOCATING.includes(name.toUpperCase()),
  );
  return { ...Object.fromEntries(kept), ...pinned(hostEnv) };
}
