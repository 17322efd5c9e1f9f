import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { withAncestors } from "../core/ancestors.ts";
import { compileShellGlob } from "../core/glob.ts";
import { isInside, stateDir } from "../core/places.ts";
import type { Hooks } from "../engine/api.ts";
import { coveredFiles } from "../trust/fingerprint.ts";
import type { Touch } from "./shell-effects.ts";

const MAX_PATH_LENGTH: number = 4096;
const MAX_LINKS: number = 40;

/** Where a write to this path would land. A link counts even if its target does not exist yet. */
function landingOf(path: string, links: number = 0): string {
  try {
    if (existsSync(path)) return realpathSync.native(path);
    if (links > MAX_LINKS || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    return landingOf(resolve(realpathSync.native(dirname(path)), readlinkSync(path)), links + 1);
  } catch {
    // Many words of a command are no possible path.
    return path;
  }
}

/** Extends `hooks.protects` to links, folders and globs. */
export class ProtectedFiles {
  readonly #hooks: Hooks;
  #known: string[] | undefined;

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  /** Those that exist now. */
  get #files(): string[] {
    if (!this.#known) {
      const { projectDir, env } = this.#hooks;
      const { files, hooks } = this.#hooks.inspect();
      const scripts = hooks.flatMap(({ entry }) => coveredFiles(entry, projectDir, env)).map(({ path }) => path);
      this.#known = [...files, ...scripts, stateDir(env)].filter((path) => this.#hooks.protects(path));
    }
    return this.#known;
  }

  /** The protected file that this may change, if any. The path is absolute. */
  hitBy({ path, whole, glob }: Touch): string | undefined {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    const places = [...new Set([path, landingOf(path)])];
    const direct = places.find((place) => this.#hooks.protects(place));
    if (direct !== undefined) return direct;
    if (glob) {
      const matches = compileShellGlob(path);
      return this.#files.find((file) => (whole ? withAncestors(file) : [file]).some(matches));
    }
    return whole ? this.#files.find((file) => places.some((place) => isInside(place, file))) : undefined;
  }
}
