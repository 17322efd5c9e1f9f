// Reads a script and what it seems to import, without running any of it. A wrong guess only wastes time.

import { readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { withAncestors } from "../../../core/ancestors.ts";
import { statOf } from "../../../core/files.ts";
import { stampOf } from "../../stamp.ts";

const IMPORT: RegExp = /\b(?:require\(|import\(?|from) ?["']([\w@.][^"'\s]*)["']/g;
/** Bounds the memory that compiling ahead takes. */
const MAX_SOURCE_BYTES: number = 768 * 1024;

export class Survey {
  readonly builtins: Set<string> = new Set();
  /** Node remembers what it has resolved. These are the files and folders that its answers rest on. */
  readonly #consulted: Set<string> = new Set();
  #stamp = "";

  /** Each file with its text, the script first. */
  *files(script: string): Generator<[string, string]> {
    const found = new Set([realpathSync.native(script)]);
    let room = MAX_SOURCE_BYTES;
    for (const file of found) {
      const size = statOf(file)?.size ?? Number.POSITIVE_INFINITY;
      if (size > room) continue;
      room -= size;
      const source = readFileSync(file, "utf8");
      for (const [, request = ""] of source.matchAll(IMPORT)) {
        const target = this.#follow(request, file);
        if (target && /\.[cm]?js$/.test(target)) found.add(target);
      }
      yield [file, source];
    }
  }

  /** Whether Node would still resolve everything as it did. */
  isCurrent(): boolean {
    return stampOf(this.#consulted) === this.#stamp;
  }

  #follow(request: string, parent: string): string | undefined {
    if (isBuiltin(request)) {
      this.builtins.add(request.replace("node:", ""));
      return undefined;
    }
    // The project's own folders change too often for Node to be left remembering them.
    if (request.startsWith(".") && !parent.includes("/node_modules/")) {
      const base = resolve(dirname(parent), request);
      return [base, `${base}.js`, `${base}/index.js`].find((path) => statOf(path)?.isFile());
    }
    const { resolve: resolveFrom } = createRequire(parent);
    this.#consultScope(parent);
    if (request.startsWith(".")) this.#consult(dirname(resolve(dirname(parent), request)));
    else for (const folder of resolveFrom.paths(request) ?? []) this.#consultPackage(folder, request);
    try {
      const target = resolveFrom(request);
      this.#consult(dirname(target));
      this.#consultScope(target);
      return target;
    } catch {
      return undefined;
    }
  }

  #consultPackage(folder: string, request: string): void {
    this.#consult(folder);
    const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
    if (statOf(folder)) this.#consult(join(folder, name, "package.json"));
  }

  #consultScope(file: string): void {
    for (const folder of withAncestors(dirname(file))) {
      const manifest = join(folder, "package.json");
      this.#consult(manifest);
      if (statOf(manifest)) return;
    }
  }

  #consult(path: string): void {
    if (this.#consulted.has(path)) return;
    this.#consulted.add(path);
    this.#stamp += stampOf([path]);
  }
}
