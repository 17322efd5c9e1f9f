// A throwaway home, project and system folder for one test.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/bin/hookrail.cjs");

export function scratch({ projectName = "project" } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "hookrail-test-")));
  const [home, project, system] = [join(root, "home"), join(root, projectName), join(root, "etc")];
  for (const dir of [home, project, system]) mkdirSync(dir);
  writeFileSync(join(root, "package.json"), "{}");
  onTestFinished(() => rm(root, { recursive: true, force: true, maxRetries: 5 }));

  const env: Record<string, string> = {
    PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`,
    HOME: home,
    HOOKRAIL_SYSTEM_DIR: system,
  };

  /** "~/x" is in the home, "/etc/x" in the system folder, anything else in the project. */
  const path = (name: string) =>
    name.startsWith("~/")
      ? join(home, name.slice(2))
      : name.startsWith("/etc/")
        ? join(system, name.slice(5))
        : join(project, name);

  function write(name: string, content: unknown) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const data = typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);
    writeFileSync(path(name), data, { mode: 0o755 });
    return path(name);
  }

  /** Runs the built CLI in the project. */
  async function cli(
    args: string[],
    options: { stdin?: string | Buffer; env?: Record<string, string>; cwd?: string } = {},
  ) {
    const child = spawn(process.execPath, [BIN, ...args], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
    });
    child.stdin.on("error", () => {}).end(options.stdin ?? "");
    const exited = new Promise<number | null>((resolve) => child.on("exit", resolve));
    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
    return { stdout, stderr, code };
  }

  /** Loads the library on this machine, with every dialect, and closes it when the test ends. */
  async function load(options = {}) {
    const { loadHooks } = await import("../../src/index.ts");
    const hooks = await loadHooks({ projectDir: project, dialects: "all", env, ...options });
    onTestFinished(() => hooks.close({ drainMs: 0 }));
    return hooks;
  }

  /** As `hookrail trust-project`. */
  async function trust() {
    const { trustProject } = await import("../../src/manage/trust.ts");
    return trustProject({ projectDir: project, dialects: "all", env });
  }

  const exists = (name: string) => existsSync(path(name));
  const read = (name: string) => readFileSync(path(name), "utf8");
  return { root, home, project, system, env, path, write, read, exists, cli, load, trust };
}

export type Scratch = ReturnType<typeof scratch>;

export const command = (line: string, fields = {}) => ({ type: "command", command: line, ...fields });
export const group = (matcher: string | undefined, ...hooks: unknown[]) => ({ matcher, hooks });
/** Shell text that prints a value as JSON. */
export const prints = (value: unknown) => `printf '%s\\n' '${JSON.stringify(value).replaceAll("'", "'\\''")}'`;
export const shellCall = (line: string) => ({ tool_name: "run_shell_command", tool_input: { command: line } });
