// What the recipes have in common. They run in a module hook's worker, whose working directory is the project.
import { resolve } from "node:path";
import * as v from "valibot";
import type { HookEvent } from "../../../core/answer.ts";
import { UsageError } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import { homeDir } from "../../../core/places.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import { readCommandLine } from "../../../shell/commands.ts";
import type { CommandLine } from "../../../shell/reading.ts";

export const patternList: v.GenericSchema<string[] | undefined, string[]> = v.optional(v.array(v.string()), []);

/** A misspelt option would switch a guard off unnoticed, so it makes the hook fail instead. */
export function checkOptions<Output>(
  recipe: string,
  schema: v.GenericSchema<unknown, Output>,
  options: unknown,
): Output {
  const result = v.safeParse(schema, options);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const problem = issue.expected === "never" ? "There is no such option" : issue.message;
  throw new UsageError(`${recipe}: "${v.getDotPath(issue) ?? "options"}" is wrong. ${problem}.`);
}

export function foldersOf(cwd: string): Folders {
  const projectDir = process.env.HOOKRAIL_PROJECT_DIR ?? process.cwd();
  return { cwd: resolve(projectDir, cwd), projectDir, settingsRoot: projectDir, home: homeDir(process.env) };
}

/** The line of a call to the shell tool, and the folders as that line starts out in them. */
export function readShellCall({ tool_input, cwd }: HookEvent<"BeforeTool">): CommandLine & { folders: Folders } {
  const { command, dir_path } = tool_input;
  const folders = foldersOf(typeof dir_path === "string" ? resolve(cwd, dir_path) : cwd);
  const variables = { HOME: folders.home, PWD: folders.cwd, TMPDIR: process.env.TMPDIR };
  if (typeof command === "string") return { ...readCommandLine(command, variables), folders };
  if (Array.isArray(command)) return { ...readCommandLine(command.map(String), variables), folders };
  return { commands: [], doubt: true, expands: false, folders };
}

/** A copy of a JSON value with every string changed. */
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}
