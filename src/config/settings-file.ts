import type { Diagnostic } from "../core/diagnostic.ts";
import { type Located, memberOf } from "../core/document.ts";
import { messageOf } from "../core/errors.ts";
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

/** Picks another source once a file's content is known. */
type Choice = (root: Located) => Source;

function parseSettings(
  text: string | UnreadableFile,
  { source, dialect, projectDir }: Pick<Reading, "source" | "dialect" | "projectDir">,
  choose?: Choice,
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
    entryCount: 0,
    at: positionsIn(source.file, typeof text === "string" ? text : ""),
    report: (severity, code, offset, message) =>
      result.diagnostics.push({ severity, code, message, ...reading.at(offset) }),
    alarm: (code, offset, message) => {
      reading.report("error", code, offset, message);
      result.alarms.push(...result.diagnostics.slice(-1));
    },
  };
  try {
    if (typeof text !== "string") throw text;
    const root = source.owner ? parseFrontmatter(text) : parseJsonc(text);
    if (!root && source.owner) return undefined;
    if (!root) {
      reading.report("warning", "empty-file", 0, "This file is empty. Restore it, remove it, or write {} in it.");
      return result;
    }
    result.source = reading.source = choose?.(root) ?? source;
    readRoot(root, reading, result);
  } catch (error) {
    // Whatever is in one file, it must not cost the hooks of the others.
    const { message, offset } = error instanceof UnreadableFile ? error : new UnreadableFile(`${messageOf(error)}.`);
    Object.assign(result, { broken: true, diagnostics: [], alarms: [], options: {} });
    reading.alarm("unreadable-file", offset, `This file cannot be read, so no hook in it is loaded. ${message}`);
  }
  return result;
}

// A resident process loads for every event. Unchanged text gives the same entries, and with them all that is cached on them.
const PARSED: Map<string, { text: string; result: SettingsFile | undefined }> = new Map();
const MOST_PARSED_FILES: number = 500;

/** Undefined if there is no such file. */
export function readSettingsFile(
  source: Source,
  dialect: Dialect,
  projectDir: string,
  choose?: Choice,
): SettingsFile | undefined {
  const text =
    readTextFile(source.file) ??
    (source.declared
      ? new UnreadableFile("Its manifest names it, but it does not exist. Correct the path.")
      : undefined);
  if (text === undefined) return undefined;
  if (choose || typeof text !== "string") return parseSettings(text, { source, dialect, projectDir }, choose);
  const key = JSON.stringify([dialect.name, projectDir, { ...source, format: source.format.mayBeBare }]);
  const known = PARSED.get(key);
  if (known?.text === text) return known.result;
  const result = parseSettings(text, { source, dialect, projectDir });
  if (PARSED.size >= MOST_PARSED_FILES) PARSED.clear();
  PARSED.set(key, { text, result });
  return result;
}

/** Whether hooks may be missing from it through a mistake, not through anyone's choice. */
export function isDamaged({ diagnostics }: SettingsFile): boolean {
  return diagnostics.some(({ code }) =>
    ["unreadable-file", "empty-file", "bad-hooks", "misplaced-events"].includes(code),
  );
}
