// An agent must not switch off its own guards unasked. This is best effort: it reads a call, and cannot see what a
// program will do. Fingerprints are the real defence, as they catch a changed hook however it was changed.
import { resolve } from "node:path";
import { expandHome } from "../core/home-path.ts";
import { asText } from "../core/json.ts";
import { homeDir, stateDir } from "../core/places.ts";
import type { ToolView } from "../core/tool-names.ts";
import type { ToolCall } from "../core/verdict.ts";
import type { Hooks } from "../engine/api.ts";
import { fileWrittenBy } from "./file-change.ts";
import { guessPaths } from "./guessed-paths.ts";
import { ProtectedFiles } from "./protected-files.ts";
import { type Effects, effectsOf, type Touch } from "./shell-effects.ts";

function touchesOf(view: ToolView): Touch[] {
  const file = fileWrittenBy(view);
  if (file !== undefined) return [{ path: file }];
  if (view.kind !== undefined) return [];
  const { paths, kind } = guessPaths(view.name, view.args);
  return kind === "read" ? [] : paths.map((path) => ({ path, whole: kind === "remove" }));
}

/** Why a person must approve this call, if it may change which hooks run. Reading is never asked about. */
export function touchesHooks(hooks: Hooks, call: ToolCall, cwd: string): string | undefined {
  const view = hooks.tools.view("gemini", call);
  const home = homeDir(hooks.env);
  const { command, dir_path } = view.args;
  const line = Array.isArray(command) ? command.map(String) : asText(command);
  const runs = (view.kind === "shell" || view.kind === "monitor") && line !== undefined;
  const start = runs ? resolve(cwd, asText(dir_path) ?? "") : cwd;
  const { touches, management }: Effects = runs
    ? effectsOf(line, { ...hooks.env, HOME: home, PWD: start })
    : { touches: touchesOf(view) };
  // The first call of `protects` reads the disk, which a plain read is spared.
  if ((!management && touches.length === 0) || !hooks.protects(stateDir(hooks.env))) return undefined;
  if (management) return `This call runs "hookrail ${management}", which changes which hooks run.`;

  const files = new ProtectedFiles(hooks);
  for (const touch of touches) {
    const hit = files.hitBy({ ...touch, path: resolve(start, expandHome(touch.path, home)) });
    if (hit !== undefined) return `This call may change ${hit}, which decides what hooks do.`;
  }
  return undefined;
}
