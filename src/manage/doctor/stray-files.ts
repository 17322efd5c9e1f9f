// Hooks in a file that no agent reads.
import { basename, dirname, join, sep } from "node:path";
import { readTextFile } from "../../config/text-file.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { DIALECT_NAMES, type DialectName } from "../../core/hook.ts";
import { homeDir } from "../../core/places.ts";
import type { Machine } from "./finding.ts";

/** For each folder: the file that its agent reads, then the names that people try. */
const FOLDERS: Readonly<Record<DialectName, readonly [folder: string, read: string, ...stray: string[]]>> = {
  hookrail: [".hookrail", "settings.json", "hooks.json", "settings.local.json"],
  codely: [".codely-cli", "settings.json", "hooks.json", "settings.local.json", "../.codely/settings.json"],
  gemini: [".gemini", "settings.json", "hooks.json", "settings.local.json"],
  qwen: [".qwen", "settings.json", "hooks.json", "settings.local.json"],
  claude: [".claude", "settings.json", "hooks.json"],
  dotcraft: [".craft", "hooks.json", "settings.json", "../.dotcraft/hooks.json"],
};
const STRAY_EVERYWHERE: readonly string[] = ["settings.jsonc", "hooks.jsonc", "setting.json", "hooks/hooks.json"];

function holdsHooks(file: string): boolean {
  const text = readTextFile(file);
  return typeof text === "string" && /"hooks"/i.test(text) && /"(command|url|prompt|path)"/i.test(text);
}

function strayIn(root: string, dialect: DialectName): Diagnostic[] {
  const [folder, read, ...stray] = FOLDERS[dialect];
  const message = `No agent reads this file, so its hooks never run. Move them to ${join(folder, read)}.`;
  return [...stray, ...STRAY_EVERYWHERE]
    .map((name) => join(root, folder, name))
    .filter(holdsHooks)
    .map((file) => ({ severity: "warning", code: "unread-file", message, file, line: 1, column: 1 }));
}

/** `read` are the files that were loaded. */
export function strayFiles(
  dialects: readonly DialectName[],
  { projectDir, env }: Machine,
  read: readonly string[],
): Diagnostic[] {
  const found = [projectDir, homeDir(env)].flatMap((root) => dialects.flatMap((dialect) => strayIn(root, dialect)));
  return found.filter(({ file }) => !read.includes(file));
}

/** For a file that was named to be checked. */
export function strayName(file: string, dialect: DialectName): Diagnostic[] {
  const inAgentFolder = basename(dirname(file)) === FOLDERS[dialect][0];
  return inAgentFolder ? strayIn(dirname(dirname(file)), dialect).filter((found) => found.file === file) : [];
}

/** The dialect of the nearest agent folder that the file is in. */
export function dialectByFolder(file: string): DialectName | undefined {
  const dialects = file.split(sep).map((name) => DIALECT_NAMES.find((dialect) => FOLDERS[dialect][0] === name));
  return dialects.findLast(Boolean);
}
