import type { Diagnostic } from "../core/diagnostic.ts";
import { type Located, memberOf } from "../core/document.ts";
import type { DialectName, Entry } from "../core/hook.ts";
import { asText } from "../core/json.ts";
import type { Dialect, Source } from "../dialects/dialect.ts";
import type { Options } from "../dialects/schema.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import { parseJsonc } from "./jsonc.ts";
import { readEntries } from "./read-events.ts";
import { readOptions } from "./read-options.ts";
import type { Reading } from "./reading.ts";
import { positionsIn, readTextFile, UnreadableFile } from "./text-file.ts";

export interface SettingsFile {
  source: Source;
  dialect: DialectName;
  entries: Entry[];
  options: Options;
  diagnostics: Diagnostic[];
  /** The diagnostics that every verdict repeats. */
  alarms: Diagnostic[];
  /** Whether it could not be parsed at all. */
  broken: boolean;
}

const SETTINGS_VERSION: number = 1;

function readRoot(root: Located, reading: Reading, result: SettingsFile): void {
  if (!root.members) throw new UnreadableFile("It must hold one object, in { }.", root.offset);
  const version = reading.dialect.name === "hookrail" && !reading.source.owner ? memberOf(root, "version") : undefined;
  if (version && version.node.value !== SETTINGS_VERSION) {
    throw new UnreadableFile(
      `This hookrail reads settings of version ${SETTINGS_VERSION}. Upgrade it, or correct "version".`,
      version.offset,
    );
  }
  const { owner } = reading.source;
  if (owner)
    reading.source = {
      ...reading.source,
      owner: { ...owner, name: asText(memberOf(root, "name")?.node.value) ?? owner.name },
    };
  result.options = readOptions(root, reading);
  result.entries = readEntries(root, reading);
}

/** Undefined if there is no such file. `choose` may pick another source once the content is known. */
export function readSettingsFile(
  source: Source,
  dialect: Dialect,
  projectDir: string,
  choose?: (root: Located) => Source,
): SettingsFile | undefined {
  const result: SettingsFile = {
    source,
    dialect: dialect.name,
    entries: [],
    options: {},
    diagnostics: [],
    alarms: [],
    broken: false,
  };
  const reading: Reading = {
    source,
    dialect,
    projectDir,
    at: positionsIn(source.file, ""),
    report: (severity, code, offset, message) =>
      result.diagnostics.push({ severity, code, message, ...reading.at(offset) }),
    alarm: (code, offset, message) => {
      reading.report("error", code, offset, message);
      result.alarms.push(...result.diagnostics.slice(-1));
    },
  };
  try {
    const text = readTextFile(source.file);
    if (text === undefined) return undefined;
    reading.at = positionsIn(source.file, text);
    const root = source.owner ? parseFrontmatter(text) : parseJsonc(text);
    if (!root) return source.owner ? undefined : result;
    result.source = reading.source = choose?.(root) ?? source;
    readRoot(root, reading, result);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    result.broken = true;
    reading.alarm(
      "unreadable-file",
      error.offset,
      `This file cannot be read, so no hook in it is loaded. ${error.message}`,
    );
  }
  return result;
}
