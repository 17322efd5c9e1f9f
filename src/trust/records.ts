// What the trust store holds. Each record is a file of its own.
import { relative, sep } from "node:path";
import * as v from "valibot";
import { digestOf } from "../core/digest.ts";
import type { Entry } from "../core/hook.ts";
import { canonicalJson, isObject, type JsonObject } from "../core/json.ts";
import { isInside } from "../core/places.ts";

export const TRUST_VERSION = 1;

export interface CoveredFile {
  /** Relative to the project. */
  path: string;
  digest: string;
  /** Kept for a small file, to show what changed. */
  text?: string;
}

/** It holds the entry as written, not as parsed, so that later versions can read it their own way. */
export interface HookRecord {
  version: typeof TRUST_VERSION;
  fingerprint: string;
  /** Relative to the project. */
  file: string;
  name: string;
  named: boolean;
  dialect: string;
  protocol: string;
  vendorEvent: string;
  /** Absent for an entry that could not run. */
  event?: string;
  matcher?: string;
  condition?: string;
  owner?: { kind: "agent" | "skill"; name: string };
  written: JsonObject;
  files: CoveredFile[];
  trustedAt: string;
  /** It stays trusted, but the user has since trusted this checkout without it. Stored as a marker file. */
  retired?: boolean;
}

export interface OptionsRecord {
  version: typeof TRUST_VERSION;
  file: string;
  options: JsonObject;
}

const object: v.GenericSchema<unknown, JsonObject> = v.custom<JsonObject>(isObject);

export const HookRecordSchema: v.GenericSchema<unknown, HookRecord> = v.object({
  version: v.literal(TRUST_VERSION),
  fingerprint: v.string(),
  file: v.string(),
  name: v.string(),
  named: v.boolean(),
  dialect: v.string(),
  protocol: v.string(),
  vendorEvent: v.string(),
  event: v.optional(v.string()),
  matcher: v.optional(v.string()),
  condition: v.optional(v.string()),
  owner: v.optional(v.object({ kind: v.picklist(["agent", "skill"]), name: v.string() })),
  written: object,
  files: v.array(v.object({ path: v.string(), digest: v.string(), text: v.optional(v.string()) })),
  trustedAt: v.string(),
});

export const OptionsRecordSchema: v.GenericSchema<unknown, OptionsRecord> = v.object({
  version: v.literal(TRUST_VERSION),
  file: v.string(),
  options: object,
});

/** A path as it is stored: the same in every worktree, if it lies in the project. */
export function storedPath(projectDir: string, file: string): string {
  return isInside(projectDir, file) ? relative(projectDir, file).replaceAll(sep, "/") : file;
}

export function optionsFingerprint(file: string, options: JsonObject): string {
  return digestOf(canonicalJson({ file, options }));
}

export const RECORD_NAMES = {
  folder: "folder.json",
  hook: (fingerprint: string): string => `hook-${fingerprint}.json`,
  /** `worktree` is empty for the main checkout. */
  retired: (fingerprint: string, worktree: string): string => `retired-${fingerprint}${worktree}.json`,
  options: (fingerprint: string): string => `options-${fingerprint}.json`,
  lastOptions: (file: string): string => `last-options-${digestOf(file)}.json`,
  allOff: "off-all.json",
  /** By name, so that a hook stays off when it is edited. */
  off: (file: string, { vendorEvent, name }: Pick<Entry, "vendorEvent" | "name">): string =>
    `off-${digestOf(JSON.stringify([file, vendorEvent, name]))}.json`,
} as const;
