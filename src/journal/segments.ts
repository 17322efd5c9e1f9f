// The journal is one flat folder of numbered files, `<project key>.<number>.jsonl`. They are appended to and deleted,
// but never renamed or rewritten, so that neither writers nor readers need a lock.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../core/digest.ts";
import { codeOf } from "../core/errors.ts";
import { type Environment, stateDir } from "../core/places.ts";

export const SEGMENT_BYTES: number = 512 * 1024;
export const SEGMENTS_PER_PROJECT: number = 8;
export const SEGMENTS_IN_ALL: number = 128;

const SEGMENT_NAME: RegExp = /^([0-9a-f]{16})\.(\d{1,15})\.jsonl$/;

export interface Segment {
  project: string;
  number: number;
  path: string;
}

export function keyOf(text: string): string {
  return digestOf(text).slice(0, 16);
}

export function journalDir(env: Environment): string {
  return join(stateDir(env), "journal");
}

export function segmentAt(dir: string, project: string, number: number): Segment {
  return { project, number, path: join(dir, `${project}.${number}.jsonl`) };
}

/** Of one project, or of all. Within a project the oldest comes first. */
export function listSegments(dir: string, project?: string): Segment[] {
  try {
    return readdirSync(dir)
      .flatMap((name) => {
        const [, key, number] = SEGMENT_NAME.exec(name) ?? [];
        return key && key === (project ?? key) ? [segmentAt(dir, key, Number(number))] : [];
      })
      .sort((a, b) => a.number - b.number);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}
