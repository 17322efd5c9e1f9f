// Where a tool's paths lead, and the text that is there.
import { isUtf8 } from "node:buffer";
import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import picomatch from "picomatch";
import { glob } from "tinyglobby";
import { inMib, MAX_OUTPUT_BYTES } from "../core/limits.ts";
import { isInside } from "../core/places.ts";
import { ToolError, type Workspace } from "./tool.ts";

/** The absolute path. In a confined workspace, its real path, which has to be in the project. */
export async function locate({ projectDir, confined }: Workspace, path: string): Promise<string> {
  const absolute = resolve(projectDir, path);
  if (!confined) return absolute;
  const root = await realpath(projectDir);
  // A path that is outside as written is not looked at, so the answer cannot tell whether it exists.
  const real = isInside(projectDir, absolute) || isInside(root, absolute) ? await realpath(absolute) : undefined;
  if (real === undefined || !isInside(root, real))
    throw new ToolError("path_not_in_workspace", `${path} is outside the project.`);
  return real;
}

export async function locateFolder(workspace: Workspace, path: string = "."): Promise<string> {
  const folder = await locate(workspace, path);
  if (!(await stat(folder)).isDirectory()) throw new ToolError("path_is_not_a_directory", `${path} is not a folder.`);
  return folder;
}

/** Refuses what would block or fill the memory. */
async function readBytes(path: string): Promise<Buffer> {
  const info = await stat(path);
  if (!info.isFile()) throw new ToolError("not_a_file", `${path} is not a regular file.`);
  if (info.size > MAX_OUTPUT_BYTES)
    throw new ToolError("file_too_large", `${path} is larger than ${inMib(MAX_OUTPUT_BYTES)}.`);
  return readFile(path);
}

/** Refuses what would be damaged by writing it back. A BOM is kept. */
export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new ToolError("not_text", `${path} is not UTF-8 text.`);
  return bytes.toString();
}

/** As much as reads as UTF-8. Empty for a binary file. */
export async function skimText(path: string): Promise<string> {
  const text = new TextDecoder().decode(await readBytes(path));
  return text.includes("\0") ? "" : text;
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
}

/**
 * The files under `folder` that match, sorted, as absolute paths. The pattern only filters a walk that follows no
 * link, so that no pattern can lead out of the folder.
 */
export async function findFiles(
  folder: string,
  pattern: string,
  options: { ignoreCase: boolean; signal: AbortSignal | undefined },
): Promise<string[]> {
  const matches = picomatch(pattern, { dot: true, nocase: options.ignoreCase });
  const files = await glob("**", {
    cwd: folder,
    dot: true,
    followSymbolicLinks: false,
    ignore: ["**/.git/**", "**/node_modules/**"],
    signal: options.signal,
  });
  return files
    .filter((file) => matches(isAbsolute(pattern) ? join(folder, file) : file))
    .sort()
    .map((file) => join(folder, file));
}

/** One item a line, and a note if there are more than `limit`. */
export function listing(items: readonly string[], limit: number): string {
  const note = items.length > limit ? [`[Only the first ${limit} are shown. Narrow the search to see others.]`] : [];
  return [...items.slice(0, limit), ...note].join("\n");
}
