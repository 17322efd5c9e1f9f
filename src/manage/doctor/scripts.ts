// Whether the files that a hook runs are there, and can be started.
import { constants } from "node:fs";
import { relative } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { allows, smallText, statOf } from "../../core/files.ts";
import { isInside } from "../../core/places.ts";
import { entryFiles } from "../../trust/covered-files.ts";
import { hookTargets } from "../../trust/hook-targets.ts";
import { error, type Patient, warning } from "./finding.ts";

export interface ScriptFile {
  path: string;
  /** As a message names it. */
  shown: string;
  direct: boolean;
  exists: boolean;
  isShell: boolean;
  /** Empty for a program in binary, and for what is too large or cannot be read. */
  text: string;
}

const LARGEST_SCRIPT_BYTES: number = 1024 * 1024;

function textOf(path: string): string {
  const text = smallText(path, LARGEST_SCRIPT_BYTES) ?? "";
  return text.includes("\0") ? "" : text;
}

export function scriptFilesOf({ hook, projectDir, env }: Patient): ScriptFile[] {
  return hookTargets(hook, projectDir, env).flatMap((target) => {
    if (target.kind !== "script") return [];
    const path = statOf(target.path)?.isFile()
      ? target.path
      : (entryFiles(target.path, target.resolves)[0] ?? target.path);
    const shown = isInside(projectDir, path) ? relative(projectDir, path) : path;
    const text = textOf(path);
    const isShell = target.sourced || /\.(ba|z)?sh$/.test(path) || /^\uFEFF?#![^\n]{0,100}sh\b/.test(text);
    return { path, shown, direct: target.direct, exists: statOf(path) !== undefined, isShell, text };
  });
}

/** A hook that needs no trust must not run whatever file of some name the project brings. */
export function examineUntrustedScripts({ hook, projectDir }: Patient, scripts: readonly ScriptFile[]): Diagnostic[] {
  const namesThisProject = JSON.stringify(hook.handler).includes(JSON.stringify(projectDir).slice(1, -1));
  if (hook.fromProject || namesThisProject || isInside(projectDir, hook.file)) return [];
  return scripts
    .filter(({ path }) => isInside(projectDir, path))
    .map(({ shown }) => {
      const message = `This ${hook.scope} hook runs ${shown} from whichever project is open, and nobody is asked to trust that file. Name the script by an absolute path, or from ~.`;
      return warning(hook, hook.handler.type === "module" ? "path" : "command", "project-script", message);
    });
}

export function examineScripts({ hook }: Patient, scripts: readonly ScriptFile[]): Diagnostic[] {
  const field = hook.handler.type === "module" ? "path" : "command";
  return scripts.flatMap(({ path, shown, direct, exists, isShell, text }) => {
    if (!exists) {
      const outcome = hook.onFailure === "block" ? "fail, and so deny every call" : "fail";
      return warning(
        hook,
        field,
        "missing-script",
        `There is no file ${shown}, so the hook will ${outcome}. Create it, or correct the path.`,
      );
    }
    if (process.platform === "win32") return [];
    const problems: Diagnostic[] = [];
    if (direct && !allows(path, constants.X_OK)) {
      problems.push(
        error(
          hook,
          field,
          "not-executable",
          `${shown} is not executable, so the hook cannot start. Run "chmod +x" on it.`,
        ),
      );
    }
    const crlf = direct ? /^\uFEFF?#![^\n]*\r\n/.test(text) : isShell && text.includes("\r\n");
    if (crlf) {
      const effect = direct
        ? "its #! line names an interpreter that does not exist"
        : "the shell reads each CR as part of a command";
      const message = `${shown} has Windows line endings (CRLF), so ${effect}. Save it with LF endings.`;
      problems.push((direct ? error : warning)(hook, field, "crlf-script", message));
    }
    if (direct && text.startsWith("\uFEFF#!")) {
      problems.push(
        error(
          hook,
          field,
          "bom-script",
          `${shown} starts with a byte order mark, which hides its #! line. Save it without one.`,
        ),
      );
    }
    return problems;
  });
}
