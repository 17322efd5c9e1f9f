// Finds and reads the files of each dialect.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import { DIALECT_NAMES, type DialectName } from "../core/hook.ts";
import { type Environment, homeDir, realFolder } from "../core/places.ts";
import type { Places, Source } from "../dialects/dialect.ts";
import { DIALECTS } from "../dialects/index.ts";
import { parseJsonc } from "./jsonc.ts";
import { readSettingsFile, type SettingsFile } from "./settings-file.ts";
import { positionsIn, readTextFile, UnreadableFile } from "./text-file.ts";

export interface Discovery {
  files: SettingsFile[];
  /** Every file that was looked for. */
  sources: Source[];
  /** The folders in which a new file would be found. */
  folders: string[];
  /** Folders and manifests that could not be read. */
  alarms: Diagnostic[];
}

function placesFor(projectDir: string, env: Environment, found: Discovery): Places {
  const alarm = (file: string, text: string, error: UnreadableFile): void => {
    const message = `This cannot be read, so hooks that it leads to are not loaded. ${error.message}`;
    if (found.alarms.some((earlier) => earlier.file === file)) return;
    found.alarms.push({
      severity: "error",
      code: "unreadable-file",
      message,
      ...positionsIn(file, text)(error.offset),
    });
  };
  const home = homeDir(env);
  return {
    projectDir,
    home: realFolder(home) === projectDir ? projectDir : home,
    env,
    systemDir: (name, { darwin, win32 }) => {
      if (env.HOOKRAIL_SYSTEM_DIR) return join(env.HOOKRAIL_SYSTEM_DIR, name);
      if (process.platform === "win32") return win32;
      return process.platform === "darwin" ? join("/Library/Application Support", darwin) : join("/etc", name);
    },
    list: (dir) => {
      found.folders.push(dir);
      try {
        return existsSync(dir) ? readdirSync(dir).sort() : [];
      } catch (error) {
        if (codeOf(error) !== "ENOTDIR") alarm(dir, "", new UnreadableFile(`${messageOf(error)}.`));
        return [];
      }
    },
    exists: existsSync,
    json: (file) => {
      const text = readTextFile(file) ?? "";
      try {
        if (typeof text !== "string") throw text;
        return text === "" ? undefined : parseJsonc(text)?.value;
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
        alarm(file, typeof text === "string" ? text : "", error);
        return undefined;
      }
    },
  };
}

export function discover(projectDir: string, env: Environment, dialects: readonly DialectName[]): Discovery {
  const found: Discovery = { files: [], sources: [], folders: [], alarms: [] };
  const places = placesFor(projectDir, env, found);
  for (const name of DIALECT_NAMES.filter((dialect) => dialects.includes(dialect))) {
    const sources = DIALECTS[name].sources(places);
    // When the project is the home folder, its files are the user's.
    const personal = new Set(sources.filter(({ fromProject }) => !fromProject).map(({ file }) => file));
    for (const source of sources.filter(({ file, fromProject }) => !fromProject || !personal.has(file))) {
      found.sources.push(source);
      const file = readSettingsFile(source, DIALECTS[name], projectDir);
      if (file) found.files.push(file);
    }
  }
  const reported = new Set(found.files.map(({ source }) => source.file));
  return { ...found, alarms: found.alarms.filter(({ file }) => !reported.has(file)) };
}

/** One warning for each of the project's files whose hooks are lost because its dialect is not loaded. */
export function leftOutDiagnostics(projectDir: string, env: Environment, loaded: readonly DialectName[]): Diagnostic[] {
  const { files } = discover(
    projectDir,
    env,
    DIALECT_NAMES.filter((name) => !loaded.includes(name)),
  );
  return files.flatMap(({ source, dialect, entries: [first] }): Diagnostic[] => {
    if (!source.fromProject || !first) return [];
    const message = `The hooks in this file do not run, because the dialect "${dialect}" is not loaded. Add it to the dialects.`;
    return [
      {
        severity: "warning",
        code: "dialect-not-loaded",
        message,
        file: first.file,
        line: first.line,
        column: first.column,
      },
    ];
  });
}
