// Writes down what the user has agreed to.
import type { SettingsFile } from "../config/settings-file.ts";
import { smallText } from "../core/files.ts";
import { type Entry, isHook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import { maskSecrets } from "../core/secrets.ts";
import { coveredFiles } from "../trust/fingerprint.ts";
import {
  type CoveredFile,
  type HookRecord,
  optionsFingerprint,
  RECORD_NAMES,
  storedPath,
  TRUST_VERSION,
} from "../trust/records.ts";
import type { Catalog } from "./catalog.ts";

const LARGEST_KEPT_SCRIPT: number = 64 * 1024;

function keptText(path: string): string | undefined {
  const text = smallText(path, LARGEST_KEPT_SCRIPT);
  return text === undefined || text.includes("\0") ? undefined : maskSecrets(text);
}

/** An entry as it is at this moment. Trusting the record trusts that, whatever changes afterwards. */
export function recordFor(entry: Entry, { projectDir, env }: Catalog, fingerprint: string): HookRecord {
  const { name, named, dialect, protocol, vendorEvent, matcher, condition, owner, written } = entry;
  const files = coveredFiles(entry, projectDir, env).map(
    ({ path, digest }): CoveredFile => ({ path: storedPath(projectDir, path), digest, text: keptText(path) }),
  );
  const event = isHook(entry) && !entry.switchedOff ? entry.event : undefined;
  const identity = {
    fingerprint,
    file: storedPath(projectDir, entry.file),
    name,
    named,
    dialect,
    protocol,
    vendorEvent,
    event,
  };
  return {
    version: TRUST_VERSION,
    ...identity,
    matcher,
    condition,
    owner,
    written,
    files,
    trustedAt: new Date().toISOString(),
  };
}

export function grantFolder({ store }: Catalog): void {
  if (!store.snapshot().folderTrusted)
    store.write(RECORD_NAMES.folder, { path: store.trustedPath, trustedAt: new Date().toISOString() });
}

export function grantOptions(
  { store, projectDir }: Catalog,
  { source, options }: Pick<SettingsFile, "source" | "options">,
): void {
  const record = { file: storedPath(projectDir, source.file), options: options as JsonObject };
  if (Object.keys(options).length === 0) store.remove(RECORD_NAMES.lastOptions(record.file));
  else {
    store.write(RECORD_NAMES.options(optionsFingerprint(record.file, options)), record);
    store.write(RECORD_NAMES.lastOptions(record.file), record);
  }
}

/** `replaced` stay trusted, but no longer stand guard. */
export function grantHooks({ store }: Catalog, records: readonly HookRecord[], replaced: readonly HookRecord[]): void {
  for (const record of records) {
    store.write(RECORD_NAMES.hook(record.fingerprint), record);
    store.remove(store.retiredName(record.fingerprint));
  }
  for (const { fingerprint, retired } of replaced) if (!retired) store.write(store.retiredName(fingerprint), {});
}

/** What trusting the whole project would write. */
export interface ProjectGrant {
  files: SettingsFile[];
  records: HookRecord[];
  replaced: HookRecord[];
}

export function projectGrant(catalog: Catalog, dialects: readonly string[] = catalog.dialects): ProjectGrant {
  const standing = catalog.standing();
  const own = catalog.files.filter(({ source, dialect }) => source.fromProject && dialects.includes(dialect));
  const files = own.filter(({ broken }) => !broken);
  const present = new Map(
    files.flatMap(({ entries }) => entries.map((entry) => [standing.fingerprint(entry), entry] as const)),
  );
  const known = standing.trust.hookRecords();
  const current = new Set(known.filter(({ retired }) => !retired).map(({ fingerprint }) => fingerprint));
  const unread = new Set(
    own.filter(({ broken }) => broken).map(({ source }) => storedPath(catalog.projectDir, source.file)),
  );
  return {
    files,
    records: [...present]
      .filter(([fingerprint]) => !current.has(fingerprint))
      .map(([fingerprint, entry]) => recordFor(entry, catalog, fingerprint)),
    replaced: known.filter(
      ({ fingerprint, dialect, file }) => dialects.includes(dialect) && !present.has(fingerprint) && !unread.has(file),
    ),
  };
}

export function grantProject(catalog: Catalog, { files, records, replaced }: ProjectGrant): void {
  grantFolder(catalog);
  const { trust } = catalog.standing();
  const changed = files.filter(
    ({ source, options }) =>
      JSON.stringify(trust.lastOptions(storedPath(catalog.projectDir, source.file))?.options ?? {}) !==
      JSON.stringify(options),
  );
  for (const file of changed) grantOptions(catalog, file);
  grantHooks(catalog, records, replaced);
}
