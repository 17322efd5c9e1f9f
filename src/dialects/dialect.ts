import type { DialectName, Owner, Scope } from "../core/hook.ts";
import type { Environment } from "../core/places.ts";
import type { Protocol } from "./protocol.ts";
import type { OptionName, Options } from "./schema.ts";

/** The layout of one kind of file. */
export interface Format {
  /** The keys that lead to the object of events. Absent: the file holds only options. */
  eventsAt?: readonly string[];
  /** Whether the outer keys may be left out. */
  mayBeBare?: boolean;
  /** Whether an event lists handlers, not groups of them. */
  flat?: boolean;
  ignoreCase?: boolean;
  /** The first that knows an event's name reads its hooks. */
  protocols: readonly [Protocol, ...Protocol[]];
  /** Reads `module` handlers, where they are allowed. */
  moduleProtocol?: Protocol;
  /** Events that stand for another in this kind of file. */
  renamedEvents?: Readonly<Record<string, string>>;
  /** Each option's dotted path. */
  options: Readonly<Record<string, OptionName>>;
  /** The vendor's own name for a handler's place in the file. */
  slot?(file: string, vendorEvent: string, group: number, handler: number): string;
  /** Options that depend on more than one value. */
  derivedOptions?(root: unknown): Options;
}

/** A file that may hold hooks or options. */
export interface Source {
  file: string;
  scope: Scope;
  fromProject: boolean;
  format: Format;
  /** Of two values for one option, the higher rank wins. */
  rank: number;
  /** Set for the frontmatter of an agent or skill. The frontmatter's own `name` overrides this one. */
  owner?: Owner;
  extension?: string;
  /** Whether a manifest names it, so that its absence is a mistake. */
  declared?: boolean;
  paths?: Readonly<Record<string, string>>;
}

/** Where to look, and the means to. Dialects touch no file themselves. */
export interface Places {
  projectDir: string;
  home: string;
  env: Environment;
  /** The system folder of one vendor, given its name under /etc and its usual places on macOS and Windows. */
  systemDir(name: string, elsewhere: { darwin: string; win32: string }): string;
  /** Sorted names in a folder; none if it is missing. */
  list(dir: string): string[];
  exists(file: string): boolean;
  /** A JSON file's value; undefined if it is missing or broken. A broken one is reported. */
  json(file: string): unknown;
}

export interface Dialect {
  name: DialectName;
  title: string;
  /** In the order in which their hooks run. */
  sources(places: Places): Source[];
  /** Tried on a file of unknown name; the first whose events are there reads it. */
  formats: readonly [Format, ...Format[]];
  /** The variables that name an extension's folder. */
  extensionVariables: readonly string[];
  enabledByDefault: boolean;
  /** Whether the user's and the system's own hooks get the whole environment by default. */
  keepsSecrets: boolean;
  /** Whether the same name and command make a duplicate, of which the project's copy is kept. */
  projectCopyWins?: boolean;
  /** Whether a plugin's copy of a hook runs beside an equal one from elsewhere. */
  runsPluginCopies?: boolean;
  /** Whether URL allow-lists add up over scopes, an empty one allowing nothing. Otherwise the highest one that has patterns counts. */
  mergesUrlLists?: boolean;
  /** Whether only the system's options govern the system's hooks. */
  shieldsSystemHooks?: boolean;
  /** Whether a plugin runs only once `enabledPlugins` names it. */
  pluginsOptIn?: boolean;
  /** The prefix of the vendor's own trust variables, which act on its files. */
  trustVariablePrefix?: string;
}
