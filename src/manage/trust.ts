// Trusting, forgetting and disabling. Each reads the files afresh, and none edits them.

import type { Diagnostic } from "../core/diagnostic.ts";
import { UsageError } from "../core/errors.ts";
import type { Entry } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { HookInfo, LoadOptions } from "../engine/api.ts";
import { Catalog } from "../engine/catalog.ts";
import { grantFolder, grantHooks, grantOptions, grantProject, projectGrant, recordFor } from "../engine/grant-trust.ts";
import { inspect } from "../engine/inspect.ts";
import { type HookRecord, RECORD_NAMES, storedPath } from "../trust/records.ts";
import { findHooks } from "./find-hooks.ts";
import { optionEffects } from "./option-effects.ts";

export { findHooks };

export interface PendingHook {
  hook: HookInfo;
  /** What is being trusted: the definition, and the files that it runs. */
  record: HookRecord;
  /** The trusted version that it replaces. */
  previous?: HookRecord;
}

export interface PendingOptions {
  file: string;
  options: JsonObject;
  previous?: JsonObject;
  /** What they do to the user's own hooks. */
  effects: string[];
}

/** What one act of trust covers. */
export interface TrustReport {
  projectDir: string;
  /** Whether the folder was trusted before. */
  folderTrusted: boolean;
  hooks: PendingHook[];
  options: PendingOptions[];
  /** Trusted hooks that the files no longer have, and that nothing replaces. */
  removed: HookRecord[];
  /** The project's hooks that were trusted already. */
  unchanged: HookInfo[];
  /** The project's files that cannot be read, and so cannot be trusted. */
  problems: Diagnostic[];
}

export interface PendingTrust extends TrustReport {
  /** Trusts exactly what this report shows, even if the files have changed since. */
  grant(): void;
}

const catalogFor = (options: LoadOptions): Catalog => new Catalog({ ...options, ignoreTrustOverrides: true });

/** Where an entry may stand for several trusted hooks, the others must go on guarding. */
function surelyReplaced({ matcher, condition }: Entry, predecessors: readonly HookRecord[]): readonly HookRecord[] {
  const alike = predecessors.filter((record) => record.matcher === matcher && record.condition === condition);
  return [predecessors, alike].find(({ length }) => length === 1) ?? [];
}

/** With a selector: one hook, or `options` for the options alone. Without: the folder, its options and all its hooks. */
export function pendingTrust(options: LoadOptions, selector?: string): PendingTrust {
  const catalog = catalogFor(options);
  const standing = catalog.standing();
  const inspection = inspect(catalog, []);
  const onlyOptions = selector === "options" && !inspection.hooks.some(({ name }) => name === selector);
  const chosen = selector === undefined ? inspection.hooks : onlyOptions ? [] : findHooks(inspection, selector);
  const present = new Set(catalog.entries);
  const own = chosen.filter(({ entry }) => entry.fromProject && present.has(entry));
  if (selector !== undefined && !onlyOptions && own.length === 0) {
    throw new UsageError(
      chosen.some(({ entry }) => entry.fromProject)
        ? `The file of "${selector}" is broken. Fix it first.`
        : `"${selector}" is not a project's hook, so it needs no trust.`,
    );
  }

  const whole = projectGrant(catalog);
  const prepared = new Map(whole.records.map((record) => [record.fingerprint, record]));
  const isTrusted = ({ entry, fingerprint }: HookInfo): boolean => standing.isTrusted(entry, fingerprint);
  const hooks = own
    .filter((hook) => !isTrusted(hook))
    .map(
      (hook): PendingHook => ({
        hook,
        record: prepared.get(hook.fingerprint) ?? recordFor(hook.entry, catalog, hook.fingerprint),
        previous: standing.predecessors(hook.entry)[0],
      }),
    );
  const files =
    selector === undefined || onlyOptions ? whole.files.filter((file) => !standing.optionsTrusted(file)) : [];
  const replaced =
    selector === undefined
      ? []
      : hooks.flatMap(({ hook: { entry } }) => surelyReplaced(entry, standing.predecessors(entry)));
  const succeeded = new Set(hooks.map(({ previous }) => previous?.fingerprint));
  return {
    projectDir: catalog.projectDir,
    folderTrusted: standing.trust.folderTrusted,
    hooks,
    options: files.map((file) => ({
      file: file.source.file,
      options: file.options,
      previous: standing.trust.lastOptions(storedPath(catalog.projectDir, file.source.file))?.options,
      effects: optionEffects(file, catalog.files),
    })),
    removed:
      selector === undefined
        ? whole.replaced.filter((record) => record.event && !record.retired && !succeeded.has(record.fingerprint))
        : [],
    unchanged: own.filter(isTrusted),
    problems: catalog.files
      .filter(({ source, broken }) => source.fromProject && broken)
      .flatMap(({ alarms }) => alarms),
    grant: () => {
      if (selector === undefined) return grantProject(catalog, whole);
      for (const file of files) grantOptions(catalog, file);
      grantHooks(
        catalog,
        hooks.map(({ record }) => record),
        replaced,
      );
    },
  };
}

function granted({ grant, ...report }: PendingTrust): TrustReport {
  grant();
  return report;
}

export function trustProject(options: LoadOptions): TrustReport {
  return granted(pendingTrust(options));
}

/** By index, fingerprint or name. The hook runs once the folder is trusted too. */
export function trustHook(options: LoadOptions, selector: string): TrustReport {
  return granted(pendingTrust(options, selector));
}

export function trustFolder(options: LoadOptions): { projectDir: string } {
  const catalog = catalogFor(options);
  grantFolder(catalog);
  return { projectDir: catalog.projectDir };
}

/** Forgets one hook with its earlier versions or, without a selector, the whole project. Disabled hooks stay disabled. */
export function untrust(options: LoadOptions, selector?: string): { projectDir: string; hooks: string[] } {
  const catalog = catalogFor(options);
  const { store, projectDir } = catalog;
  const { trust } = catalog.standing();
  const chosen = selector === undefined ? undefined : findHooks(inspect(catalog, []), selector);
  const isChosen = (record: HookRecord): boolean =>
    chosen?.some(
      ({ entry }) =>
        record.name === entry.name &&
        record.vendorEvent === entry.vendorEvent &&
        record.file === storedPath(projectDir, entry.file),
    ) ?? true;
  const records = trust.hookRecords().filter(isChosen);
  // The folder goes first, so that nothing runs from a store that is half forgotten.
  const everything =
    trust.names.size > 0 ? [RECORD_NAMES.folder, ...[...trust.names].filter((name) => !name.startsWith("off-"))] : [];
  for (const name of chosen ? records.map(({ fingerprint }) => RECORD_NAMES.hook(fingerprint)) : everything)
    store.remove(name);
  return { projectDir, hooks: [...new Set(records.filter(({ event }) => event).map(({ name }) => name))] };
}

/** Switches hooks off or on again for this project. `undefined` means all. Returns them as they are afterwards. */
export function setDisabled(options: LoadOptions, selector: string | undefined, disabled: boolean): HookInfo[] {
  const catalog = catalogFor(options);
  const { store, projectDir } = catalog;
  const before = inspect(catalog, []);
  const chosen = selector === undefined ? before.hooks : findHooks(before, selector);
  const standing = catalog.standing();
  const { names } = standing.trust;
  // Disabling an edited hook also ends the asks of the trusted versions that it replaced.
  const marksOf = (hooks: readonly HookInfo[]): Set<string> =>
    new Set(
      hooks.flatMap(({ entry, status }) => {
        const earlier = status === "active" || standing.isTrusted(entry) ? [] : standing.predecessors(entry);
        return [entry, ...earlier].map((version) => RECORD_NAMES.off(storedPath(projectDir, entry.file), version));
      }),
    );
  if (selector === undefined) {
    if (disabled) store.write(RECORD_NAMES.allOff, {});
    else for (const name of names) if (name.startsWith("off-")) store.remove(name);
  } else if (disabled) {
    for (const mark of marksOf(chosen)) store.write(mark, {});
  } else {
    if (names.has(RECORD_NAMES.allOff)) for (const mark of marksOf(before.hooks)) store.write(mark, {});
    for (const mark of [...marksOf(chosen), RECORD_NAMES.allOff]) store.remove(mark);
  }
  const indexes = new Set(chosen.map(({ index }) => index));
  return inspect(catalog, []).hooks.filter(({ index }) => indexes.has(index));
}
