// Merges options over scopes, and our own over each dialect's.
import type { DialectName, Entry } from "../core/hook.ts";
import type { Policy } from "../core/policy.ts";
import type { Dialect, Source } from "../dialects/dialect.ts";
import { DIALECTS } from "../dialects/index.ts";
import type { Options } from "../dialects/schema.ts";

/** Options that count. */
export interface Layer {
  dialect: DialectName;
  source: Pick<Source, "file" | "scope" | "fromProject" | "rank">;
  options: Options;
}

const DEFAULT_RETRY_CAP: number = 8;
const HIGHEST_RETRY_CAP: number = 100;

function urlList(layers: readonly Layer[], dialect: Dialect): string[] | undefined {
  const given = layers.filter(({ options }) => options.allowedHttpHookUrls !== undefined);
  if (dialect.mergesUrlLists)
    return given.length > 0 ? given.flatMap(({ options }) => options.allowedHttpHookUrls ?? []) : undefined;
  const filled = given.filter(({ options }) => options.allowedHttpHookUrls?.length);
  return (filled.findLast(({ source }) => !source.fromProject) ?? filled.at(-1))?.options.allowedHttpHookUrls;
}

function mergeLayers(all: readonly Layer[], name: DialectName): Options {
  const layers = all.filter(({ dialect }) => dialect === name).sort((a, b) => a.source.rank - b.source.rank);
  const each = layers.map(({ options }) => options);
  const union = (
    key: "disabled" | "allowedEnvironmentVariables" | "blockedEnvironmentVariables" | "httpHookAllowedEnvVars",
  ): string[] | undefined =>
    each.some((options) => options[key]) ? each.flatMap((options) => options[key] ?? []) : undefined;
  return {
    ...Object.assign({}, ...each),
    disabled: union("disabled"),
    allowedEnvironmentVariables: union("allowedEnvironmentVariables"),
    blockedEnvironmentVariables: union("blockedEnvironmentVariables"),
    httpHookAllowedEnvVars: union("httpHookAllowedEnvVars"),
    enabledPlugins: Object.assign({}, ...each.map(({ enabledPlugins }) => enabledPlugins)),
    allowedHttpHookUrls: urlList(layers, DIALECTS[name]),
    allowManagedHooksOnly: layers.some(
      ({ source, options }) => source.scope === "system" && options.allowManagedHooksOnly,
    ),
  };
}

function switchedOffBy(options: Options): string | undefined {
  if (options.enabled === false) return '"enabled" is false';
  return options.disableAllHooks
    ? '"disableAllHooks" is true'
    : options.mode === "disabled"
      ? '"mode" is "disabled"'
      : undefined;
}

function policyOf(own: Options, ours: Options, keepsSecrets: boolean): Policy {
  const both = [own, ours];
  const redaction = both.flatMap(({ enableEnvironmentVariableRedaction }) => enableEnvironmentVariableRedaction ?? []);
  return {
    strict: both.some(({ mode }) => mode === "strict"),
    budgetMs: { dialect: own.maxTotalDurationPerTurn ?? 0, total: ours.maxTotalDurationPerTurn ?? 0 },
    retryCap: Math.min(
      Math.floor(ours.stopHookBlockingCap ?? own.stopHookBlockingCap ?? DEFAULT_RETRY_CAP),
      HIGHEST_RETRY_CAP,
    ),
    notifications: both.every(({ notifications }) => notifications !== false),
    redaction: {
      enabled: redaction.length > 0 ? redaction.includes(true) : !keepsSecrets,
      allowed: both.flatMap(({ allowedEnvironmentVariables }) => allowedEnvironmentVariables ?? []),
      blocked: both.flatMap(({ blockedEnvironmentVariables }) => blockedEnvironmentVariables ?? []),
    },
    http: {
      allowLists: both.flatMap(({ allowedHttpHookUrls }) => (allowedHttpHookUrls ? [allowedHttpHookUrls] : [])),
      allowPrivateNetwork: ours.allowPrivateNetworkHooks ?? own.allowPrivateNetworkHooks ?? false,
      allowedEnvVars: own.httpHookAllowedEnvVars,
    },
  };
}

type Subject = Pick<Entry, "dialect" | "scope">;

interface Governance {
  own: Options;
  ours: Options;
  disabled: ReadonlySet<string>;
  policy: Policy;
}

/** What a set of options means for each hook. */
export class Policies {
  readonly #layers: readonly Layer[];
  readonly #resolved: Map<string, Governance> = new Map();

  constructor(layers: readonly Layer[]) {
    this.#layers = layers;
  }

  #governance({ dialect: name, scope }: Subject): Governance {
    const known = this.#resolved.get(`${name} ${scope}`);
    if (known) return known;
    const dialect = DIALECTS[name];
    const reachesSystem = ({ dialect: from, source }: Layer): boolean =>
      !source.fromProject && !(DIALECTS[from].shieldsSystemHooks && source.scope !== "system");
    const layers = scope === "system" ? this.#layers.filter(reachesSystem) : this.#layers;
    const [own, ours] = [mergeLayers(layers, name), mergeLayers(layers, "hookrail")];
    const policy = policyOf(own, ours, dialect.keepsSecrets && (scope === "user" || scope === "system"));
    const governance = { own, ours, policy, disabled: new Set([...(own.disabled ?? []), ...(ours.disabled ?? [])]) };
    this.#resolved.set(`${name} ${scope}`, governance);
    return governance;
  }

  of(subject: Subject): Policy {
    return this.#governance(subject).policy;
  }

  /** Why a switch that somebody wrote keeps the entry from running. */
  whyOff(entry: Entry): string | undefined {
    const { own, ours, disabled } = this.#governance(entry);
    const { title, pluginsOptIn } = DIALECTS[entry.dialect];
    const [byOwn, byOurs] = [switchedOffBy(own), switchedOffBy(ours)];
    if (byOwn ?? byOurs) return `${byOwn ?? byOurs} in ${byOwn ? title : "hookrail"}'s settings`;
    if (disabled.has(entry.name) || (entry.slot !== undefined && disabled.has(entry.slot)))
      return "it is listed as disabled in the settings";
    const { extension } = entry;
    if (extension !== undefined && !(own.enabledPlugins?.[extension] ?? !pluginsOptIn))
      return `the plugin "${extension}" is not enabled`;
    const forced =
      extension !== undefined && this.#governance({ ...entry, scope: "system" }).own.enabledPlugins?.[extension];
    return own.allowManagedHooksOnly && entry.scope !== "system" && !forced
      ? "the managed settings allow only managed hooks"
      : undefined;
  }

  /** Whether the dialect's hooks run when no switch says otherwise. */
  isOn(subject: Subject): boolean {
    return this.#governance(subject).own.enabled ?? DIALECTS[subject.dialect].enabledByDefault;
  }

  /** Codely's rule: `enableUI` follows `enabled`. Ours comes first. */
  get enableUI(): boolean {
    const { own, ours } = this.#governance({ dialect: "codely", scope: "user" });
    return ours.enableUI ?? own.enableUI ?? ours.enabled ?? own.enabled ?? true;
  }
}

/** The options that make hooks run or hold them to more. Editing a trusted file must not drop these. */
export function safeguardsIn(options: Options): Options {
  const {
    enabled,
    mode,
    enableEnvironmentVariableRedaction,
    blockedEnvironmentVariables,
    allowedHttpHookUrls,
    httpHookAllowedEnvVars,
  } = options;
  const plugins = Object.entries(options.enabledPlugins ?? {}).filter(([, on]) => on);
  return {
    ...(enabled && { enabled }),
    ...(mode === "strict" && { mode }),
    ...(enableEnvironmentVariableRedaction && { enableEnvironmentVariableRedaction }),
    ...(blockedEnvironmentVariables && { blockedEnvironmentVariables }),
    ...(allowedHttpHookUrls && { allowedHttpHookUrls }),
    ...(httpHookAllowedEnvVars && { httpHookAllowedEnvVars }),
    ...(plugins.length > 0 && { enabledPlugins: Object.fromEntries(plugins) }),
  };
}
