// A throwaway home and project, with what a row needs to set its contenders up.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const BENCH = join(import.meta.dirname, "..");
export const BIN = join(BENCH, "../dist/bin/hookrail.cjs");

/** A BeforeTool group of command hooks for the shell tool. */
export function guards(...lines) {
  return [{ matcher: "run_shell_command", hooks: lines.map((command) => ({ type: "command", command })) }];
}

/** Whether a verdict denies. Throws if a hook failed, because a failure is quick and proves nothing. */
export function denies({ decision, warnings }) {
  if (warnings.length > 0) throw new Error(warnings[0].message);
  return decision === "deny";
}

export function makePlace() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "hookrail-bench-")));
  const [home, project] = [join(root, "home"), join(root, "project")];
  mkdirSync(home);
  cpSync(join(BENCH, "guards"), join(project, "guards"), { recursive: true });
  symlinkSync(join(BENCH, "node_modules"), join(project, "node_modules"));

  // The peer reads process.env. Version managers' shims stay off PATH: they would slow only the peer's every run.
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const env = { PATH, HOME: home, HOOKRAIL_SYSTEM_DIR: join(root, "etc"), LANG: "C.UTF-8", SHLVL: "1" };
  for (const name of Object.keys(process.env)) if (name !== "TMPDIR") delete process.env[name];
  Object.assign(process.env, env);

  const cleanUps = [() => rmSync(root, { recursive: true, force: true, maxRetries: 5 })];
  const onEnd = (cleanUp) => cleanUps.unshift(cleanUp);

  function write(name, content) {
    const path = join(project, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode: 0o755 });
    return path;
  }

  function configure(groups, file = ".gemini/settings.json") {
    write(file, { hooks: { BeforeTool: groups } });
    execFileSync(process.execPath, [BIN, "trust-project", "--project", project], { env });
  }

  async function library(groups, { file, functions = [] } = {}) {
    configure(groups, file);
    const { loadHooks } = await import("../../dist/lib/index.js");
    const hooks = await loadHooks({ projectDir: project, dialects: "all" });
    onEnd(() => hooks.close());
    const session = hooks.openSession();
    for (const hook of functions) session.on("BeforeTool", hook);
    return { name: "hookrail", hooks, session, fire: (fields) => session.fire("BeforeTool", fields).then(denies) };
  }

  async function peer(groups, { functions = [] } = {}) {
    const { startPeer } = await import("./peer.mjs");
    return startPeer(project, groups, functions);
  }

  async function both(groups, options) {
    return { ours: await library(groups, options), peer: await peer(groups, options) };
  }

  async function end() {
    for (const cleanUp of cleanUps) await cleanUp();
  }

  write("package.json", {});
  return { root, home, project, env, write, configure, library, peer, both, onEnd, end };
}
