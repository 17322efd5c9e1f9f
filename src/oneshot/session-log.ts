// A session's state across processes: a file of changes that is only ever appended to, so that overlapping calls lose none.

import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Layer } from "../config/policy.ts";
import { digestOf } from "../core/digest.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import { type Hook, isHook } from "../core/hook.ts";
import { isObject, tryParseJson } from "../core/json.ts";
import { type Environment, stateDir } from "../core/places.ts";
import { PROTOCOLS } from "../dialects/index.ts";
import { SessionState, type StateChange } from "../engine/session-state.ts";

const LOG_VERSION: number = 1;
const IDLE_SESSION_MS: number = 14 * 24 * 60 * 60 * 1000;
const CLAIM_POLL_MS: number = 25;
/** What a claim lasts beyond its hook's timeout. */
const CLAIM_SLACK_MS: number = 1000;

type HookChange =
  | { kind: "had"; key: string; hook: Hook }
  | { kind: "dropped"; key: string }
  | { kind: "safeguards"; layer: Layer }
  | { kind: "reload" };

/** The order of these lines decides which of several overlapping calls runs a `once` hook first. */
type Claim =
  { kind: "claimed"; id: string; key: string; pid: number; until: number } | { kind: "released"; id: string };

type Change = StateChange | HookChange | Claim;

const sessionsDir = (env: Environment, projectDir: string): string =>
  join(stateDir(env), "sessions", digestOf(projectDir));
// Each line starts with a newline too, so that one cut short by a killed writer spoils no other.
const lineOf = (change: Change): string => `\n${JSON.stringify({ version: LOG_VERSION, ...change })}`;

function removeIdleLogs(dir: string): void {
  for (const file of readdirSync(dir).map((name) => join(dir, name))) {
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > IDLE_SESSION_MS)
      rmSync(file, { force: true });
  }
}

function problemWith(act: () => void): string | undefined {
  try {
    return void act();
  } catch (error) {
    return messageOf(error);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export class SessionLog {
  readonly state: SessionState = new SessionState();
  /** The hooks that the session has had since its last reload. */
  readonly hooks: Map<string, Hook> = new Map();
  /** By file: the options that kept those hooks on. */
  readonly safeguards: Map<string, Layer> = new Map();
  /** Why the state could not be read or saved. */
  trouble: string | undefined;
  readonly #file: string;
  #exists: boolean;

  constructor(env: Environment, projectDir: string, sessionId: string) {
    this.#file = join(sessionsDir(env, projectDir), `${digestOf(sessionId)}.jsonl`);
    this.#exists = existsSync(this.#file);
    this.trouble = problemWith(() => {
      for (const change of this.#exists ? this.#read() : []) this.#replay(change);
    });
    this.state.claim = (key, timeoutMs, signal) => this.#claim(key, timeoutMs, signal);
    this.state.onChange = (change) => {
      this.trouble = this.append([change]) ?? this.trouble;
    };
  }

  #read(): Change[] {
    return readFileSync(this.#file, "utf8")
      .split("\n")
      .map((line) => (line === "" ? undefined : tryParseJson(line)))
      .filter((change): change is Change => isObject(change) && change.version === LOG_VERSION);
  }

  /** Where the log cannot be kept, the hook runs at once. */
  async #claim(key: string, timeoutMs: number, signal: AbortSignal | undefined): Promise<() => void> {
    const id = randomUUID();
    const until = Date.now() + timeoutMs + CLAIM_SLACK_MS;
    if (this.append([{ kind: "claimed", id, key, pid: process.pid, until }]) === undefined)
      while (!signal?.aborted && this.#mustWait(key, id)) await sleep(CLAIM_POLL_MS);
    return () => void this.append([{ kind: "released", id }]);
  }

  /** Whether an earlier claim on the hook still holds. Takes note if the hook has been used up. */
  #mustWait(key: string, id: string): boolean {
    const holders = new Map<string, Claim & { kind: "claimed" }>();
    let earlier = true;
    problemWith(() => {
      for (const change of this.#read()) {
        if (change.kind === "used") this.state.replay(change);
        else if (change.kind === "released") holders.delete(change.id);
        else if (change.kind === "claimed" && change.id === id) earlier = false;
        else if (change.kind === "claimed" && change.key === key && earlier) holders.set(change.id, change);
      }
    });
    return (
      !this.state.used.has(key) && [...holders.values()].some(({ pid, until }) => Date.now() < until && isRunning(pid))
    );
  }

  #replay(change: Change): void {
    if (change.kind === "claimed" || change.kind === "released") return;
    if (change.kind === "reload") for (const kept of [this.hooks, this.safeguards]) kept.clear();
    else if (change.kind === "safeguards") this.safeguards.set(change.layer.source.file, change.layer);
    else if (change.kind === "dropped") this.hooks.delete(change.key);
    else if (change.kind !== "had") this.state.replay(change);
    else if (isHook(change.hook) && PROTOCOLS.has(change.hook.protocol)) this.hooks.set(change.key, change.hook);
  }

  /** Returns why it failed, if it did. */
  append(changes: readonly Change[]): string | undefined {
    if (changes.length === 0) return undefined;
    return problemWith(() => {
      if (!this.#exists) {
        mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
        removeIdleLogs(dirname(this.#file));
        this.#exists = true;
      }
      appendFileSync(this.#file, changes.map(lineOf).join(""), { mode: 0o600 });
    });
  }
}

/** Makes every session of the project let go of the hooks that its files no longer have. Returns how many there are. */
export function reloadSessions(env: Environment, projectDir: string): number {
  const dir = sessionsDir(env, projectDir);
  const logs = existsSync(dir) ? readdirSync(dir) : [];
  for (const name of logs) appendFileSync(join(dir, name), lineOf({ kind: "reload" }));
  return logs.length;
}
