// What each field of a settings file may hold. The parser checks fields one by one, so that a bad one costs only itself.
import * as v from "valibot";
import type { JsonObject } from "../core/json.ts";

type Schema<T> = v.GenericSchema<unknown, T>;

function described<T>(schema: Schema<T>, description: string): Schema<T> {
  return v.pipe(schema, v.description(description));
}

const flag: Schema<boolean> = v.boolean("must be true or false, without quotes");
const anyText: Schema<string> = v.string("must be a string");
const text: Schema<string> = v.pipe(anyText, v.regex(/\S/, "must not be empty"));
const texts: Schema<string[]> = v.array(v.string("must hold only strings"), "must be a list of strings");
const scalar: Schema<string | number | boolean> = v.union(
  [v.string(), v.number(), v.boolean()],
  "must hold only strings",
);
const textMap: Schema<Record<string, string | number | boolean>> = v.record(
  v.string(),
  scalar,
  "must be an object of names and strings",
);
const atLeast = (least: number): Schema<number> =>
  v.pipe(v.number("must be a number"), v.minValue(least, `must be ${least} or more`));

export const OPTION_SCHEMAS = {
  enabled: described(flag, "The master switch."),
  disableAllHooks: described(flag, "Turns every hook off and keeps the definitions."),
  enableUI: described(flag, "Offers the /hooks commands. Follows `enabled` by default."),
  disabled: described(texts, "Hooks to skip, by name, or by command if they have none."),
  notifications: described(flag, "Tells the host when a hook starts and ends."),
  maxTotalDurationPerTurn: described(
    atLeast(0),
    "Milliseconds that hooks may take in one turn, added up. 0 is no limit.",
  ),
  mode: described(
    v.picklist(["permissive", "strict", "disabled"], 'must be "permissive", "strict" or "disabled"'),
    "Under `strict`, a failed or untrusted hook stops the run.",
  ),
  stopHookBlockingCap: described(atLeast(1), "The number of blocks in a row at which a turn ends anyway."),
  enableEnvironmentVariableRedaction: described(flag, "Withholds secrets from hooks."),
  allowedEnvironmentVariables: described(texts, "Variables that every hook gets despite redaction."),
  blockedEnvironmentVariables: described(texts, "Variables that no hook gets."),
  allowedHttpHookUrls: described(texts, "Patterns of the URLs that HTTP hooks may call."),
  allowPrivateNetworkHooks: described(flag, "Lets HTTP hooks reach private addresses. Ignored in a project's file."),
  httpHookAllowedEnvVars: texts,
  allowManagedHooksOnly: flag,
  enabledPlugins: v.record(v.string(), v.union([flag, texts]), "must be an object of plugin names"),
} as const;

export type OptionName = keyof typeof OPTION_SCHEMAS;
export type Options = { [K in OptionName]?: v.InferOutput<(typeof OPTION_SCHEMAS)[K]> };

export const OptionsSchema: Schema<Options> = v.partial(v.object(OPTION_SCHEMAS));

export const DURATION: RegExp = /^(\d+(?:\.\d+)?) ?(ms|s|m)$/;

export const HANDLER_SCHEMAS = {
  name: described(text, "Identifies the hook in messages and commands."),
  description: described(anyText, "Free text."),
  enabled: described(flag, "false switches this one hook off."),
  timeout: described(
    v.union([v.pipe(v.number(), v.gtValue(0)), v.pipe(v.string(), v.regex(DURATION))]),
    'Milliseconds, or a string such as "10s" or "500ms". Default: 60 s.',
  ),
  onFailure: described(
    v.picklist(["block", "continue"], 'must be "block" or "continue"'),
    "Whether a failure denies. Default: `block` on BeforeTool.",
  ),
  if: described(text, "A permission rule such as Bash(git *). The hook runs only for calls that fit it."),
  once: described(flag, "At most one successful run per session."),
  statusMessage: described(anyText, "Shown while the hook runs."),
  allowedEnvVars: described(texts, "Variables that this hook gets despite redaction."),
  async: described(flag, "Runs in the background and decides nothing."),
  asyncRewake: described(flag, "Runs in the background, and a block wakes the agent."),
  rewakeMessage: described(anyText, "Goes before the reason that wakes the agent."),
  perChunk: described(flag, "On AfterModel: gets each chunk of a stream, not the whole text."),
  command: described(text, "A shell command line or, with `args`, a program."),
  args: described(texts, "Arguments. With these, no shell is involved."),
  shell: described(text, "bash, sh, powershell or cmd."),
  env: described(textMap, "Further environment variables."),
  url: described(text, "Receives the event as a JSON POST."),
  headers: described(textMap, "Values may name upper-case variables from `allowedEnvVars`."),
  allowedUrls: described(texts, "Patterns that `url` must match."),
  prompt: described(text, "The question for the model. $ARGUMENTS stands for the event."),
  model: described(text, "The model to ask."),
  path: described(text, "A TypeScript or JavaScript file that exports defineHook({...})."),
} as const;

export type HandlerField = keyof typeof HANDLER_SCHEMAS;
export type HandlerFields = { [K in HandlerField]?: v.InferOutput<(typeof HANDLER_SCHEMAS)[K]> };

/** For each type of handler: the field that it cannot do without, then the others that are its own. */
export const TYPE_FIELDS = {
  command: ["command", "args", "shell", "env"],
  http: ["url", "headers", "allowedUrls"],
  prompt: ["prompt", "model"],
  agent: ["prompt", "model"],
  module: ["path", "env"],
} as const satisfies Record<string, readonly HandlerField[]>;

export type HandlerType = keyof typeof TYPE_FIELDS;

const OWN_FIELDS: ReadonlySet<string> = new Set(Object.values(TYPE_FIELDS).flat());

export function fieldsOfType(type: HandlerType): HandlerField[] {
  const common = (Object.keys(HANDLER_SCHEMAS) as HandlerField[]).filter((field) => !OWN_FIELDS.has(field));
  return [...TYPE_FIELDS[type], ...common];
}

export const GROUP_SCHEMAS = {
  matcher: described(anyText, "A regular expression on the tool's name, or exact values such as startup|resume."),
  sequential: described(flag, "Runs all hooks of the event one by one, each on the last one's rewrite."),
} as const;

/** The checked value, or what is wrong with it, completing the sentence `"key" ...`. */
export function checkField(schema: v.GenericSchema, value: unknown): { value: unknown } | { problem: string } {
  // A list would pass for a record.
  if (schema.type === "record" && Array.isArray(value)) return { problem: "must be an object, not a list" };
  const result = v.safeParse(schema, value, { abortEarly: true });
  return result.success ? { value: result.output } : { problem: result.issues[0].message };
}

export function asStrings(values: JsonObject | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, String(value)]));
}
