// Compiles CommonJS files ahead. Node still reads each file when it is required, and the compiled form is used only
// if the text is the same.
import Module from "node:module";
import { dirname } from "node:path";
import { compileFunction, constants } from "node:vm";
import { withV8Flag } from "./v8-flag.ts";

type Compile = (this: NodeJS.Module, source: string, file: string, format?: string) => unknown;

const PARAMETERS: string[] = ["exports", "require", "module", "__filename", "__dirname"];
const loader = Module as unknown as { prototype: { _compile: Compile }; wrap: unknown; wrapper: string[] };
const compiled: Map<string, { source: string; body: ReturnType<typeof compileFunction> }> = new Map();

export function precompile(file: string, source: string): void {
  // From a function that we compiled, `import()` works but warns.
  if (/\bimport\s*\(/.test(source)) return;
  const options = { filename: file, importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  try {
    // V8 would otherwise leave each inner function until its first call.
    const body = withV8Flag("--no-lazy", "--lazy", () => compileFunction(source, PARAMETERS, options));
    compiled.set(file, { source, body });
  } catch {
    // Node will find the same fault, or take the file for ESM.
  }
}

export function usePrecompiled(): void {
  if (compiled.size === 0) return;
  const [compile, wrap, wrapper] = [loader.prototype._compile, loader.wrap, loader.wrapper.join()];
  const loadsAsUsual = (): boolean =>
    loader.wrap === wrap && loader.wrapper.join() === wrapper && !process.sourceMapsEnabled;

  loader.prototype._compile = function (...args) {
    const [source, file, format = "commonjs"] = args;
    const ready = compiled.get(file);
    compiled.delete(file);
    if (ready?.source !== source || format !== "commonjs" || !loadsAsUsual()) return compile.apply(this, args);
    const ownRequire = compile.call(this, "return require", file, format);
    return ready.body.call(this.exports, this.exports, ownRequire, this, file, dirname(file));
  };
}
