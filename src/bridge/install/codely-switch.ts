// Codely runs no hook, and so no bridge, until `hooks.enabled` is true.
import type { HookInfo } from "../../engine/api.ts";
import type { Site } from "../layout.ts";
import type { Draft } from "./draft.ts";
import { prune, put } from "./entries.ts";
import type { JsoncFile } from "./jsonc-edit.ts";
import { valuesOf } from "./switches.ts";

const PATH: readonly string[] = ["hooks", "enabled"];

/** Leaves it alone if someone has turned it off, or if turning it on would wake Codely hooks that are asleep. */
export function switchOn(settings: JsoncFile, hooks: readonly HookInfo[], site: Site, draft: Draft): boolean {
  const [effective] = valuesOf("codely", PATH.join("."), site, draft);
  const wouldWake = effective === undefined && hooks.some(({ dialect }) => dialect === "codely");
  if (settings.find(PATH) || effective === false || wouldWake) return false;
  put(settings, PATH, true, false);
  return true;
}

/** Takes the switch out again, unless something else has come to stand beside it. */
export function takeSwitchOut(settings: JsoncFile): void {
  const enabled = settings.find(PATH);
  if (enabled?.value !== true || settings.find(["hooks"])?.children?.length !== 1) return;
  settings.remove(enabled);
  prune(settings, ["hooks"], false);
}
