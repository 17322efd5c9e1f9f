// The hooks that are loaded for a project.

import { parseDialect } from "../config/dialect-names.ts";
import { type Discovery, discover } from "../config/discover.ts";
import type { Layer } from "../config/policy.ts";
import { resolveProject } from "../config/project-root.ts";
import type { SettingsFile } from "../config/settings-file.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { UsageError } from "../core/errors.ts";
import type { EventName } from "../core/events.ts";
import { DIALECT_NAMES, type DialectName, type Entry, type Hook, isHook, type SkippedEntry } from "../core/hook.ts";
import type { Environment } from "../core/places.ts";
import { ToolNames } from "../core/tool-names.ts";
import type { Warning } from "../core/verdict.ts";
import type { Source } from "../dialects/dialect.ts";
import { DIALECTS } from "../dialects/index.ts";
import { TrustStore } from "../trust/store.ts";
import type { LoadOptions } from "./api.ts";
import { type Candidate, candidateFor, HookIndex } from "./hook-index.ts";
import { filesBehindManifests, standInsFor } from "./stand-ins.ts";
import { Standing } from "./standing.ts";

export interface CatalogOptions extends LoadOptions {
  /** For a host whose environment a repository may have set. */
  ignoreTrustOverrides?: boolean;
  /** Which of the loaded hooks take part. */
  keep?: (entry: Entry) => boolean;
}

const MOST_ALARMS_OF_A_FILE: number = 10;

function dialectsOf(wanted: LoadOptions["dialects"] = []): DialectName[] {
  if (wanted === "all") return [...DIALECT_NAMES];
  if (!Array.isArray(wanted)) throw new UsageError('"dialects" must be "all" or a list such as ["claude", "gemini"].');
  const named = wanted.map(parseDialect);
  return DIALECT_NAMES.filter((name) => name === "hookrail" || named.includes(name));
}

/** The dialects that a trust variable, such as HOOKRAIL_BYPASS_HOOK_TRUST, acts on. */
function dialectsUnder(suffix: string, { ignoreTrustOverrides }: CatalogOptions, env: Environment): DialectName[] {
  const isSet = (prefix: string | undefined): boolean => prefix !== undefined && env[`${prefix}_${suffix}`] === "1";
  return ignoreTrustOverrides
    ? []
    : DIALECT_NAMES.filter((name) => isSet("HOOKRAIL") || isSet(DIALECTS[name].trustVariablePrefix));
}

function asWarning({ code, message, file, line, column }: Diagnostic): Warning {
  return { code, message: `${file}:${line}:${column}: ${message}` };
}

export class Catalog {
  readonly projectDir: string;
  readonly env: Environment;
  readonly dialects: readonly DialectName[];
  readonly tools: ToolNames;
  /** The dialects whose project hooks are to be trusted for good, unasked. */
  readonly trustsAll: readonly DialectName[];
  found: Discovery;
  /** What every verdict warns of. */
  alarms: readonly Warning[] = [];
  readonly #waived: ReadonlySet<DialectName>;
  readonly #keep: CatalogOptions["keep"];
  readonly #indexes: Map<EventName, HookIndex> = new Map();
  #retained: readonly Hook[] = [];
  #keptOptions: readonly Layer[] = [];
  #store: TrustStore | undefined;
  #standing: Standing | undefined;

  constructor(options: CatalogOptions, found?: Discovery) {
    this.projectDir = resolveProject(options.projectDir);
    this.env = options.env ?? process.env;
    this.dialects = dialectsOf(options.dialects);
    this.tools = new ToolNames(options.tools);
    const bypassed = dialectsUnder("BYPASS_HOOK_TRUST", options, this.env);
    this.trustsAll = dialectsUnder("TRUST_ALL_HOOKS", options, this.env).filter((name) => !bypassed.includes(name));
    this.#waived = new Set([...bypassed, ...this.trustsAll]);
    this.#keep = options.keep;
    this.found = found ?? discover(this.projectDir, this.env, this.dialects);
    this.#reset();
  }

  #reset(): void {
    this.alarms = [
      ...this.found.alarms,
      ...this.files.flatMap(({ alarms }) => alarms.slice(0, MOST_ALARMS_OF_A_FILE)),
    ].map(asWarning);
    this.#indexes.clear();
    this.#standing = undefined;
  }

  get files(): readonly SettingsFile[] {
    return this.found.files;
  }

  get entries(): Entry[] {
    return this.files.flatMap(({ entries }) => entries);
  }

  get store(): TrustStore {
    this.#store ??= new TrustStore(this.projectDir, this.env);
    return this.#store;
  }

  waives(dialect: DialectName): boolean {
    return this.#waived.has(dialect);
  }

  /** Switches and trust as of now. */
  standing(): Standing {
    const trust = this.store.snapshot();
    if (this.#standing?.trust !== trust)
      this.#standing = new Standing(
        {
          projectDir: this.projectDir,
          env: this.env,
          files: this.files,
          waived: this.#waived,
          kept: this.#keptOptions,
        },
        trust,
      );
    this.#standing.forgetScripts();
    return this.#standing;
  }

  /** Options stay as they were first loaded, and a file that is now broken keeps its hooks. */
  reload(): void {
    const before = new Map(this.files.map((file) => [file.source.file, file]));
    const fresh = discover(this.projectDir, this.env, this.dialects);
    const files = fresh.files.map((file): SettingsFile => {
      const old = before.get(file.source.file);
      before.delete(file.source.file);
      return { ...file, options: old?.options ?? {}, entries: file.broken && old ? old.entries : file.entries };
    });
    // Without its manifest, an extension's other files cannot be found, but they are not gone.
    const unreadable = new Set(files.flatMap(({ broken, source }) => (broken && source.extension) || []));
    const isHidden = ({ extension }: Source): boolean =>
      extension !== undefined && (unreadable.has(extension) || fresh.alarms.length > 0);
    const gone = [...before.values()].flatMap((file) => {
      if (isHidden(file.source)) return file;
      return Object.keys(file.options).length > 0
        ? { ...file, entries: [], diagnostics: [], alarms: [], broken: false }
        : [];
    });
    this.found = { ...fresh, files: [...files, ...gone] };
    this.#reset();
  }

  /** Adds hooks and options that a session had before their files lost them. */
  retain(hooks: readonly Hook[], options: readonly Layer[]): void {
    this.#retained = hooks;
    this.#keptOptions = options;
    this.#reset();
  }

  indexFor(event: EventName): HookIndex {
    let index = this.#indexes.get(event);
    if (!index) {
      const own = this.entries.filter((entry) =>
        isHook(entry) ? entry.event === event : (entry as SkippedEntry).missedOn === event,
      );
      const retained = this.#retained.filter((hook) => hook.event === event);
      const candidates = [
        ...own.map((entry) => candidateFor(entry, event)),
        ...retained.map((hook) => ({ ...candidateFor(hook, event), retained: true })),
      ];
      const all = event === "BeforeTool" ? [...candidates, ...this.standIns()] : candidates;
      index = new HookIndex(
        event,
        all.filter(({ entry }) => this.#keep?.(entry) ?? true),
        this.tools,
      );
      this.#indexes.set(event, index);
    }
    return index;
  }

  standIns(): Candidate[] {
    const files = this.files.filter(({ source, dialect }) => source.fromProject && !this.#waived.has(dialect));
    if (files.length === 0 || !this.standing().trust.folderTrusted) return [];
    this.#recallGuards(files);
    const standing = this.standing();
    const hidden = filesBehindManifests(files, standing, this.projectDir);
    return [...files, ...hidden].flatMap((file) => standInsFor(file, standing));
  }

  /** A guard that is back, as after a switch of branches, stands guard again without being trusted anew. */
  #recallGuards(files: readonly SettingsFile[]): void {
    const standing = this.standing();
    const guards = standing.trust.anyRetired
      ? files.flatMap(({ entries }) => entries).filter(({ event }) => event === "BeforeTool")
      : [];
    const marks = guards.map((guard) => this.store.retiredName(standing.fingerprint(guard)));
    try {
      for (const mark of marks) if (standing.trust.names.has(mark)) this.store.remove(mark);
    } catch {
      // A store that cannot be written must not cost a verdict.
    }
  }
}
