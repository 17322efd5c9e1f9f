// Loads a bundle with the bytecode that the build saved for it. V8 refuses bytecode of another version, and compiles as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

export interface LoadedBundle {
  exports: unknown;
  /** Saves the bytecode of all that has run so far. */
  saveCache(): void;
}

/** The bundle is one function expression, as the build writes it. */
export function loadBundle(file: string, require: NodeJS.Require): LoadedBundle {
  const cache = `${file}.cache`;
  const script = new Script(readFileSync(file, "utf8"), {
    filename: file,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const module = { exports: {} };
  script.runInThisContext()(module, require, file);
  return { exports: module.exports, saveCache: () => writeFileSync(cache, script.createCachedData()) };
}
