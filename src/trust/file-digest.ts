import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { digestOf } from "../core/digest.ts";
import { statOf } from "../core/files.ts";
import { hasSettled } from "./settling.ts";

/** The digest of a path where there is no file. */
export const MISSING: string = "missing";

const REMEMBERED_FILES: number = 4096;
/** Reading more would stall the host. Any write to such a file still changes its digest, through its times. */
const LARGEST_HASHED_BYTES: number = 512 * 1024 * 1024;

const remembered: Map<string, { stats: Stats; digest: string }> = new Map();

// The change time is what a program cannot set back.
const isUnchanged = (a: Stats, b: Stats): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino && a.dev === b.dev;

function hashBytes(path: string): string {
  // The file may have become a pipe since it was looked at, and opening one would wait for a writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size, ctimeMs, ino } = fstatSync(descriptor);
    if (size > LARGEST_HASHED_BYTES) return digestOf(`${size} ${ctimeMs} ${ino}`);
    const [hash, chunk] = [createHash("sha256"), Buffer.allocUnsafe(Math.min(size, 1 << 20))];
    for (let left = size, count = 1; left > 0 && count > 0; left -= count) {
      count = readSync(descriptor, chunk);
      hash.update(chunk.subarray(0, count));
    }
    return hash.digest("hex").slice(0, 32);
  } finally {
    closeSync(descriptor);
  }
}

/** One `stat` for a file that has not changed. What is no readable file has a word for a digest. */
export function fileDigest(path: string): string {
  const stats = statOf(path);
  if (!stats) return MISSING;
  if (!stats.isFile()) return stats.isDirectory() ? "folder" : "special";
  const known = remembered.get(path);
  if (known && isUnchanged(known.stats, stats)) return known.digest;
  const settled = hasSettled(Math.max(stats.ctimeMs, stats.mtimeMs));
  try {
    const digest = hashBytes(path);
    if (remembered.size >= REMEMBERED_FILES) remembered.clear();
    if (settled) remembered.set(path, { stats, digest });
    return digest;
  } catch {
    return "unreadable";
  }
}
