// One folder for each project and one file for each fact, so that writers need no lock and a killed one harms nothing.

import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { digestOf } from "../core/digest.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { statOf } from "../core/files.ts";
import { tryParseJson } from "../core/json.ts";
import { type Environment, stateDir } from "../core/places.ts";
import { writeWhole } from "../core/write-whole.ts";
import { trustedPathOf } from "./project-key.ts";
import {
  type HookRecord,
  HookRecordSchema,
  type OptionsRecord,
  OptionsRecordSchema,
  RECORD_NAMES,
  TRUST_VERSION,
} from "./records.ts";
import { hasSettled } from "./settling.ts";

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    // What cannot be read is not trusted.
    return fallback;
  }
}

/** The store at one moment. */
export class TrustSnapshot {
  readonly #store: TrustStore;
  readonly names: ReadonlySet<string>;
  readonly anyOff: boolean;
  readonly anyRetired: boolean;
  #hooks: HookRecord[] | undefined;

  constructor(store: TrustStore, names: readonly string[]) {
    this.#store = store;
    this.names = new Set(names);
    this.anyRetired = names.some((name) => name.startsWith("retired-"));
    this.anyOff = names.some((name) => name.startsWith("off-"));
  }

  get folderTrusted(): boolean {
    return this.names.has(RECORD_NAMES.folder);
  }

  #read<T>(name: string, schema: v.GenericSchema<unknown, T>): T | undefined {
    const text = this.names.has(name) ? orElse(() => readFileSync(join(this.#store.dir, name), "utf8"), "") : "";
    const result = text === "" ? undefined : v.safeParse(schema, tryParseJson(text));
    return result?.success ? result.output : undefined;
  }

  /** Newest first. */
  hookRecords(): readonly HookRecord[] {
    this.#hooks ??= [...this.names]
      .flatMap((name) => (/^hook-\w+\.json$/.test(name) ? (this.#read(name, HookRecordSchema) ?? []) : []))
      .map((record) => ({ ...record, retired: this.names.has(this.#store.retiredName(record.fingerprint)) }))
      .sort((a, b) => (a.trustedAt < b.trustedAt ? 1 : -1));
    return this.#hooks;
  }

  lastOptions(file: string): OptionsRecord | undefined {
    return this.#read(RECORD_NAMES.lastOptions(file), OptionsRecordSchema);
  }
}

export class TrustStore {
  readonly dir: string;
  readonly trustedPath: string;
  readonly #worktree: string;
  #last: { changedAt: number | undefined; settled: boolean; snapshot: TrustSnapshot } | undefined;

  constructor(projectDir: string, env: Environment) {
    this.trustedPath = trustedPathOf(projectDir);
    this.dir = join(stateDir(env), "trust", digestOf(this.trustedPath));
    this.#worktree = projectDir === this.trustedPath ? "" : `-${digestOf(projectDir)}`;
  }

  /** Each checkout has marks of its own, since a guard that one branch lacks still stands in the others. */
  retiredName(fingerprint: string): string {
    return RECORD_NAMES.retired(fingerprint, this.#worktree);
  }

  /** The same object for as long as nothing changes, at the cost of one stat. */
  snapshot(): TrustSnapshot {
    const changedAt = statOf(this.dir)?.ctimeMs;
    const last = this.#last;
    if (last?.settled && last.changedAt === changedAt) return last.snapshot;
    const settled = changedAt === undefined || hasSettled(changedAt);
    const names = changedAt === undefined ? [] : orElse(() => readdirSync(this.dir), []);
    const same =
      last &&
      last.changedAt === changedAt &&
      names.length === last.snapshot.names.size &&
      names.every((name) => last.snapshot.names.has(name));
    this.#last = { changedAt, settled, snapshot: same ? last.snapshot : new TrustSnapshot(this, names) };
    return this.#last.snapshot;
  }

  write(name: string, record: object): void {
    this.#change(() => {
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
      writeWhole(join(this.dir, name), `${JSON.stringify({ version: TRUST_VERSION, ...record }, null, 2)}\n`, {
        mode: 0o600,
        flush: false,
      });
    });
  }

  remove(name: string): void {
    this.#change(() => rmSync(join(this.dir, name), { force: true }));
  }

  #change(act: () => void): void {
    this.#last = undefined;
    try {
      act();
    } catch (error) {
      throw new UsageError(
        `Cannot change the trust store: ${messageOf(error)}. Make it writable, or set HOOKRAIL_HOME to a folder that is.`,
      );
    }
  }
}
