// dist/lib: the library, file by file. dist/bin: the CLI, bundled. dist/runtime: what we start as other processes.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

const node = (...args) => execFileSync(process.execPath, args, { stdio: "inherit" });
const sources = readdirSync("src", { recursive: true }).map((file) => join("src", file));

// Only what every call needs is bundled. The rest loads from node_modules when it is used.
const BUNDLED_PACKAGES =
  /^(jsonc-parser|valibot|unbash|picomatch|fastest-levenshtein|commander|p-limit|yocto-queue|get-east-asian-width)(\/|$)/;
const bundle = {
  absWorkingDir: process.cwd(),
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  mainFields: ["module", "main"],
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "__filename" },
  logLevel: "warning",
  plugins: [
    {
      name: "external-packages",
      setup: ({ onResolve }) =>
        onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
          kind === "entry-point" || BUNDLED_PACKAGES.test(path) ? undefined : { path, external: true },
        ),
    },
  ],
};

const programs = sources.filter((file) => file.endsWith(".entry.ts"));
await Promise.all([
  build({ ...bundle, entryPoints: { hookrail: "src/cli/bin.ts", main: "src/cli/main.ts" }, outdir: "dist/bin" }),
  // In the form that src/cli/code-cache.ts loads. It has no module loader, so import() becomes require().
  build({
    ...bundle,
    entryPoints: ["src/cli/fire.ts"],
    outfile: "dist/bin/fire.cjs",
    minify: true,
    supported: { "dynamic-import": false },
    banner: { js: "(function (module, require, __filename) {" },
    footer: { js: "})" },
  }),
  build({
    ...bundle,
    entryPoints: programs.map((file) => ({ in: file, out: basename(file, ".entry.ts") })),
    outdir: "dist/runtime",
  }),
]);
chmodSync("dist/bin/hookrail.cjs", 0o755);

for (const file of sources.filter((source) => basename(dirname(source)) === "assets")) {
  cpSync(file, join("dist/runtime", basename(file)), { recursive: true });
}
node("node_modules/typescript/bin/tsc", "--noCheck");
const event = JSON.stringify({ tool_name: "shell", tool_input: { command: "ls" }, session_id: "build" });
execFileSync(process.execPath, ["scripts/warm-fire.mjs"], { input: event, stdio: ["pipe", "ignore", "inherit"] });
node("scripts/write-schema.mjs");
