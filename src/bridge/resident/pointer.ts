// A pointer file names the folder of the resident that serves one agent on one machine. The last to write it serves.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readTextFile } from "../../config/text-file.ts";
import { asText } from "../../core/json.ts";
import { type Environment, runtimeFile } from "../../core/places.ts";
import { bridgeDir } from "../machine.ts";

const FORMAT: string = "1";
const STARTS_WITHIN_MS: number = 10_000;

/** Node reads these as it starts, and they decide which servers an `http` hook can reach. */
export const READ_AT_START: readonly string[] = ["NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA"];

export function residentDirOf(pointer: string): string | undefined {
  const name = /^\d+ (\d+-\w+)\n$/.exec(asText(readTextFile(pointer)) ?? "")?.[1];
  return name && join(dirname(pointer), name);
}

/** Also clears away the resident before, with any request that it left unread. If it is alive, it takes the hint. */
export function takeOver(pointer: string, dir: string): void {
  const previous = residentDirOf(pointer);
  writeFileSync(join(dir, "pointer"), `${FORMAT} ${basename(dir)}\n`, { mode: 0o600 });
  renameSync(join(dir, "pointer"), pointer);
  rmSync(`${pointer}.starting`, { force: true });
  if (previous) rmSync(previous, { recursive: true, force: true, maxRetries: 3 });
}

/** Starts a resident, unless one is starting. It gets no secrets: each call brings the environment for its hooks. */
export function startResident(pointer: string): void {
  const starting = `${pointer}.starting`;
  if (Date.now() - (statSync(starting, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STARTS_WITHIN_MS) return;
  mkdirSync(dirname(pointer), { recursive: true, mode: 0o700 });
  writeFileSync(starting, "", { mode: 0o600 });
  const kept = Object.fromEntries(["HOME", "TMPDIR", ...READ_AT_START].map((name) => [name, process.env[name]]));
  const env = { ...kept, PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const args = [runtimeFile("bridge-resident.cjs"), pointer];
  spawn(process.execPath, args, { cwd: "/", env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

/** A resident that has no pointer finishes its calls and goes. */
export function dismissResidents(host: string, env: Environment): void {
  const dir = join(bridgeDir(env), "run");
  for (const name of existsSync(dir) ? readdirSync(dir) : []) {
    if (name.startsWith(`${host}@`)) rmSync(join(dir, name), { force: true });
  }
}
