// Codely runs no hook, and so no bridge, until `hooks.enabled` is true.
import type { HookInfo } from "../../engine/api.ts";
import type { Site } from "../layout.ts";
import type { Blanks } from "../records.ts";
import type { Draft } from "./draft.ts";
import { prune, put } from "./entries.ts";
import type { JsoncFile } from "./jsonc-edit.ts";
import { valuesOf } from "./switches.ts";

const PATH: readonly string[] = ["hooks", "enabled"];

const anyOfCodely = (hooks: readonly HookInfo[]): boolean => hooks.some(({ dialect }) => dialect === "codely");

/** Leaves it alone if someone has turned it off, or if turning it on would wake Codely hooks that are asleep. */
export function switchOn(settings: JsoncFile, hooks: readonly HookInfo[], site: Site, draft: Draft): boolean {
  const [effective] = valuesOf("codely", PATH.join("."), site, draft);
  const wouldWake = effective === undefined && anyOfCodely(hooks);
  if (settings.find(PATH) || effective === false || wouldWake) return false;
  put(settings, PATH, true, false);
  return true;
}

/** Takes the switch out again, unless there are Codely hooks that may have come to depend on it. */
export function takeSwitchOut(settings: JsoncFile, hooks: readonly HookInfo[], blanks?: Blanks): void {
  const enabled = settings.find(PATH);
  if (enabled?.value !== true || anyOfCodely(hooks)) return;
  settings.remove(enabled);
  prune(settings, ["hooks"], false, blanks);
}
