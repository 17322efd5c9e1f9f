// Whether each entry may run at one moment, from the switches and the trust store.

import * as v from "valibot";
import { type Layer, Policies, safeguardsIn } from "../config/policy.ts";
import type { SettingsFile } from "../config/settings-file.ts";
import { groupBy } from "../core/group-by.ts";
import { type DialectName, type Entry, isHook, type SkippedEntry } from "../core/hook.ts";
import type { Environment } from "../core/places.ts";
import { DIALECTS } from "../dialects/index.ts";
import { OptionsSchema } from "../dialects/schema.ts";
import { fingerprintOf } from "../trust/fingerprint.ts";
import { Lineage } from "../trust/lineage.ts";
import { type HookRecord, optionsFingerprint, RECORD_NAMES, storedPath } from "../trust/records.ts";
import type { TrustSnapshot } from "../trust/store.ts";
import type { HookStatus } from "./api.ts";

export interface Status {
  status: Exclude<HookStatus, "duplicate">;
  fingerprint: string;
  why?: string;
}

export interface Project {
  projectDir: string;
  env: Environment;
  files: readonly SettingsFile[];
  /** The dialects for which a variable waives trust. */
  waived: ReadonlySet<DialectName>;
  /** Options that a session keeps from files that have gone. */
  kept: readonly Layer[];
}

export class Standing {
  readonly policies: Policies;
  readonly trust: TrustSnapshot;
  readonly #project: Project;
  #recordsByFile: Map<string, HookRecord[]> | undefined;
  readonly #lineages: Map<string, Lineage> = new Map();

  constructor(project: Project, trust: TrustSnapshot) {
    this.#project = project;
    this.trust = trust;
    this.policies = new Policies([
      ...project.kept,
      ...project.files.map((file): Layer => ({ ...file, options: this.#countingOptions(file) })),
    ]);
  }

  /** Whether the file's options are the ones that the user trusted. */
  optionsTrusted({ source, dialect, options }: SettingsFile): boolean {
    if (!source.fromProject || this.#project.waived.has(dialect)) return true;
    const file = storedPath(this.#project.projectDir, source.file);
    if (Object.keys(options).length === 0) return Object.keys(this.trust.lastOptions(file)?.options ?? {}).length === 0;
    return this.trust.folderTrusted && this.trust.names.has(RECORD_NAMES.options(optionsFingerprint(file, options)));
  }

  #countingOptions(file: SettingsFile): Layer["options"] {
    if (this.optionsTrusted(file)) return file.options;
    const last =
      this.trust.folderTrusted && this.trust.lastOptions(storedPath(this.#project.projectDir, file.source.file));
    const parsed = last ? v.safeParse(OptionsSchema, last.options) : undefined;
    return parsed?.success ? safeguardsIn(parsed.output) : {};
  }

  fingerprint(entry: Entry): string {
    return fingerprintOf(entry, this.#project.projectDir, this.#project.env);
  }

  isTrusted(entry: Entry, fingerprint: string = this.fingerprint(entry)): boolean {
    if (!entry.fromProject || this.#project.waived.has(entry.dialect)) return true;
    return this.trust.folderTrusted && this.trust.names.has(RECORD_NAMES.hook(fingerprint));
  }

  lineage(file: string): Lineage {
    const known = this.#lineages.get(file);
    if (known) return known;
    const { projectDir, files } = this.#project;
    this.#recordsByFile ??= groupBy(this.trust.folderTrusted ? this.trust.hookRecords() : [], (record) => record.file);
    const records = this.#recordsByFile.get(storedPath(projectDir, file)) ?? [];
    const entries =
      records.length > 0 ? files.flatMap(({ source, entries }) => (source.file === file ? entries : [])) : [];
    const lineage = new Lineage(records, new Set(entries.map((entry) => this.fingerprint(entry))));
    this.#lineages.set(file, lineage);
    return lineage;
  }

  /** Scripts may have changed since the last question. */
  forgetScripts(): void {
    if (this.#lineages.size > 0) this.#lineages.clear();
  }

  predecessors(entry: Entry): readonly HookRecord[] {
    return this.lineage(entry.file).predecessorsOf(entry);
  }

  /** Why the user has switched the entry off, if so. */
  whyOff(entry: Entry): string | undefined {
    const { names, anyOff } = this.trust;
    if (anyOff && names.has(RECORD_NAMES.allOff))
      return 'all hooks are disabled in this project. Run "hookrail enable --all"';
    if (anyOff && names.has(RECORD_NAMES.off(storedPath(this.#project.projectDir, entry.file), entry)))
      return 'it was disabled with "hookrail disable"';
    return this.policies.whyOff(entry);
  }

  #awaitsOptions(entry: Entry): boolean {
    return (
      entry.scope !== "system" &&
      this.#project.files.some(
        (file) => file.dialect === entry.dialect && file.options.enabled === true && !this.optionsTrusted(file),
      )
    );
  }

  /** `retained` is for a hook that a session keeps after its file, and so its master switch, has gone. */
  of(entry: Entry, retained: boolean = false): Status {
    const fingerprint = this.fingerprint(entry);
    if (!isHook(entry)) return { status: "skipped", fingerprint, why: (entry as SkippedEntry).skipped };
    const off = this.whyOff(entry);
    if (off) return { status: "disabled", fingerprint, why: off };
    const on = retained || this.policies.isOn(entry);
    if (!on && !this.#awaitsOptions(entry)) {
      return {
        status: "disabled",
        fingerprint,
        why: `${DIALECTS[entry.dialect].title}'s hooks are off until "hooks.enabled" is true`,
      };
    }
    const trusted = this.isTrusted(entry, fingerprint);
    if (!trusted && this.predecessors(entry).length > 0) {
      return {
        status: "modified",
        fingerprint,
        why: `it has changed since it was trusted. Review it, then run "hookrail trust ${fingerprint.slice(0, 8)}"`,
      };
    }
    if (entry.switchedOff) return { status: "disabled", fingerprint, why: 'its own "enabled" is false' };
    if (!trusted)
      return {
        status: "untrusted",
        fingerprint,
        why: `${this.trust.folderTrusted ? "it" : "the project"} is not trusted. Review it, then run "hookrail trust-project"`,
      };
    if (on) return { status: "active", fingerprint };
    return {
      status: "untrusted",
      fingerprint,
      why: 'the project\'s options switch it on, and they are not trusted. Run "hookrail trust-project"',
    };
  }
}
