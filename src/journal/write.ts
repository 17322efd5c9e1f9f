import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import type { Environment } from "../core/places.ts";
import {
  journalDir,
  keyOf,
  listSegments,
  SEGMENT_BYTES,
  SEGMENTS_IN_ALL,
  SEGMENTS_PER_PROJECT,
  type Segment,
  segmentAt,
} from "./segments.ts";

const WRITE_CHARACTERS: number = 32 * 1024;

/** Each starts on a new line, in case the last writer was killed in the middle of one. */
function* writesOf(lines: readonly string[]): Generator<Buffer> {
  let text = "";
  for (const [at, line] of lines.entries()) {
    text += `\n${line}`;
    if (text.length < WRITE_CHARACTERS && at < lines.length - 1) continue;
    yield Buffer.from(`${text}\n`);
    text = "";
  }
}

function deleteAllBut(count: number, oldestFirst: readonly Segment[]): void {
  for (const { path } of oldestFirst.slice(0, -count)) rmSync(path, { force: true });
}

function prune(dir: string, project: string): void {
  deleteAllBut(SEGMENTS_PER_PROJECT, listSegments(dir, project));
  const all = listSegments(dir);
  if (all.length <= SEGMENTS_IN_ALL) return;
  const dated = all.map((segment) => ({
    ...segment,
    writtenAt: statSync(segment.path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
  }));
  deleteAllBut(
    SEGMENTS_IN_ALL,
    dated.sort((a, b) => a.writtenAt - b.writtenAt),
  );
}

export function appendLines(lines: readonly string[], projectDir: string, env: Environment): void {
  const dir = journalDir(env);
  const project = keyOf(projectDir);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (const bytes of writesOf(lines)) {
    const last = listSegments(dir, project).at(-1);
    const size = last && statSync(last.path, { throwIfNoEntry: false })?.size;
    const fits = last && size !== undefined && size + bytes.length <= SEGMENT_BYTES;
    // Writers that race to start a file pick the same number, and share it.
    const { path } = fits ? last : segmentAt(dir, project, (last?.number ?? 0) + 1);
    appendFileSync(path, bytes, { mode: 0o600 });
    if (!fits) prune(dir, project);
  }
}
