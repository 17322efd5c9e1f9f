// Loads a module into a worker, with TypeScript and with hookrail's own exports at hand.
import Module, { createRequire, register } from "node:module";
import { dirname, join, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { isInside, packageDir, runtimeFile } from "../../core/places.ts";

const TYPESCRIPT: RegExp = /\.([cm]?ts|tsx)$/;
const require: NodeJS.Require = createRequire(import.meta.url);

type ResolveFilename = (request: string, parent: unknown, ...rest: unknown[]) => string;

/** On Node 20, module hooks do not see `require`, and TypeScript outside an ES package is compiled to that. */
function lendHookrailToRequire(): void {
  const loader = Module as unknown as { _resolveFilename: ResolveFilename };
  const resolve = loader._resolveFilename.bind(loader);
  loader._resolveFilename = (request, parent, ...rest) => {
    try {
      return resolve(request, parent, ...rest);
    } catch (error) {
      if (request.split("/")[0] !== "hookrail") throw error;
      return resolve(request, require.main, ...rest);
    }
  };
}

/** tsx looks for tsconfig.json from the working directory. An untrusted project's could redirect a user's imports. */
async function registerTypeScript(moduleDir: string): Promise<void> {
  const cwd = process.cwd();
  process.chdir(moduleDir);
  const [esm, cjs] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  esm.register();
  cjs.register();
  process.chdir(cwd);
}

function* importedFiles(port: MessagePort): Generator<string> {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    if (String(next.message).startsWith("file:")) yield fileURLToPath(next.message);
  }
  yield* Object.keys(require.cache);
}

export async function loadModule(path: string): Promise<{ namespace: unknown; imports: string[] }> {
  if (TYPESCRIPT.test(path)) await registerTypeScript(dirname(path));
  lendHookrailToRequire();
  const { port1, port2 } = new MessageChannel();
  register(pathToFileURL(runtimeFile("module-resolver.cjs")), { data: port2, transferList: [port2] });

  // Imported, a .cts file gets a `require` that cannot load ES modules on Node 20, and "hookrail/hook" is one.
  const namespace: unknown = path.endsWith(".cts") ? require(path) : await import(pathToFileURL(path).href);
  const imports = [...new Set(importedFiles(port1))].filter(
    (file) => !file.includes(`${sep}node_modules${sep}`) && !isInside(join(packageDir(), "dist"), file),
  );
  port1.close();
  return { namespace, imports };
}
