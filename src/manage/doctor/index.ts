// `hookrail check`: what the loader reports, and the mistakes that only show when a hook runs, or fails to. Runs nothing.
import { resolve } from "node:path";
import { bridgeDiagnostics } from "../../bridge/status.ts";
import { resolveProject } from "../../config/project-root.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import { type DialectName, isHook } from "../../core/hook.ts";
import { ToolNames } from "../../core/tool-names.ts";
import type { HookInfo, Hooks, Inspection, LoadOptions } from "../../engine/api.ts";
import { inspectFile } from "../inspect-file.ts";
import type { Machine } from "./finding.ts";
import { examineInlineCommand } from "./inline-commands.ts";
import { examineMatcher } from "./matchers.ts";
import { examineModel } from "./models.ts";
import { examinePlaceholders } from "./placeholders.ts";
import { examineCode } from "./script-contents.ts";
import { examineScripts, examineUntrustedScripts, scriptFilesOf } from "./scripts.ts";
import { dialectByFolder, strayFiles, strayName } from "./stray-files.ts";
import { examineSkippedTimeout, examineTimeout } from "./timeouts.ts";
import { examineFiles } from "./whole-files.ts";

/** Plain data, as `check --json` prints it. */
export interface CheckReport {
  hooks: Omit<HookInfo, "entry" | "policy">[];
  /** File by file, from the top. */
  diagnostics: Diagnostic[];
  files: string[];
}

function examineHook(info: HookInfo, machine: Machine): Diagnostic[] {
  if (!isHook(info.entry)) return examineSkippedTimeout(info.entry);
  const patient = { ...machine, hook: info.entry, info };
  const scripts = scriptFilesOf(patient);
  const found = [
    ...[examineTimeout, examineMatcher, examinePlaceholders, examineInlineCommand, examineModel].flatMap((examine) =>
      examine(patient),
    ),
    ...examineScripts(patient, scripts),
    ...examineUntrustedScripts(patient, scripts),
    ...examineCode(patient, scripts),
  ];
  // What is switched off breaks nothing yet.
  return info.status === "disabled" ? found.map((diagnostic) => ({ ...diagnostic, severity: "warning" })) : found;
}

function examine({ hooks, diagnostics, files }: Inspection, machine: Machine, further: Diagnostic[]): CheckReport {
  const all = [
    ...diagnostics,
    ...examineFiles(hooks),
    ...hooks.flatMap((info) => examineHook(info, machine)),
    ...further,
  ];
  const distinct = [...new Map(all.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
  return {
    hooks: hooks.map(({ entry: _entry, policy: _policy, ...listed }) => listed),
    diagnostics: distinct.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column),
    files,
  };
}

/** `tools` are the host's names, if the hooks were loaded without them. */
export function checkHooks(hooks: Hooks, tools: ToolNames = hooks.tools): CheckReport {
  const inspection = hooks.inspect();
  const { projectDir, env } = hooks;
  const further = [...strayFiles(hooks.dialects, hooks, inspection.files), ...bridgeDiagnostics(hooks)];
  return examine(inspection, { projectDir, env, tools }, further);
}

/** Checks one file of any name. Without a dialect, its folder must tell. */
export function checkFile(path: string, given: DialectName | undefined, options: LoadOptions = {}): CheckReport {
  const file = resolve(path);
  const dialect = given ?? dialectByFolder(file);
  if (!dialect) throw new UsageError(`Say which agent "${path}" is written for, such as --dialect claude.`);
  const machine = {
    projectDir: resolveProject(options.projectDir),
    env: options.env ?? process.env,
    tools: new ToolNames(options.tools),
  };
  return examine(inspectFile(path, dialect, options), machine, strayName(file, dialect));
}
