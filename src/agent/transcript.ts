// A conversation on disk, one JSON record a line. It is both what hooks read and what a session is resumed from.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ModelMessage } from "ai";
import * as v from "valibot";
import { type Message, partsOf } from "../adapters/ai-sdk/sdk.ts";
import { digestOf } from "../core/digest.ts";
import { UsageError } from "../core/errors.ts";
import { asObject, tryParseJson } from "../core/json.ts";
import { stateDir } from "../core/places.ts";
import type { Hooks } from "../engine/api.ts";

const VERSION: number = 1;

const RECORD = v.union([
  v.object({ type: v.literal("reset") }),
  v.object({
    message: v.object({
      role: v.picklist(["user", "assistant", "tool"]),
      content: v.union([v.string(), v.array(v.looseObject({ type: v.string() }))]),
    }),
    skills: v.optional(v.array(v.string()), []),
  }),
]);

function folderOf({ env, projectDir }: Hooks): string {
  return join(stateDir(env), "transcripts", digestOf(projectDir).slice(0, 16));
}

export function transcriptPath(hooks: Hooks, sessionId: string, agentId?: string): string {
  return `${join(folderOf(hooks), sessionId, agentId ?? "")}.jsonl`;
}

/** The ids of this project's sessions, the latest first. */
export function listSessions(hooks: Hooks): string[] {
  const folder = folderOf(hooks);
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
  return files
    .map((name) => ({ id: basename(name, ".jsonl"), stats: statSync(join(folder, name)) }))
    .filter(({ stats }) => stats.size > 0)
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ id }) => id);
}

/** The session whose id starts with `prefix`; without one, the latest other than `current`. */
export function findSession(hooks: Hooks, prefix: string = "", current?: string): string {
  const [id, ...others] = listSessions(hooks).filter((each) => (prefix ? each.startsWith(prefix) : each !== current));
  if (!id)
    throw new UsageError(
      prefix
        ? `No session of this project starts with "${prefix}". /sessions lists them.`
        : "This project has no session to resume.",
    );
  if (prefix && others.length > 0)
    throw new UsageError(`Several sessions start with "${prefix}". Give more of the id.`);
  return id;
}

export function deleteSession(hooks: Hooks, id: string): void {
  rmSync(transcriptPath(hooks, id));
  rmSync(join(folderOf(hooks), id), { recursive: true, force: true });
}

/** Model APIs refuse a call without its result, which an interrupted turn leaves behind. */
function missingResults(message: Message, next: Message | undefined): Message[] {
  const content = partsOf(message)
    .filter(({ type }) => type === "tool-call")
    .map(({ toolCallId, toolName }) => ({
      type: "tool-result",
      toolCallId,
      toolName,
      output: { type: "error-text", value: "The turn was interrupted. The call may or may not have run." },
    }));
  return content.length > 0 && next?.role !== "tool" ? [{ role: "tool", content }] : [];
}

export class Transcript {
  readonly path: string;
  /** Those that are active. They are saved with each message, so that their hooks hold again after a resume. */
  readonly skills: Set<string> = new Set();
  #messages: Message[] = [];

  /** Carries on from what the file holds. */
  constructor(path: string) {
    this.path = path;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    appendFileSync(path, "", { mode: 0o600 });
    const text = readFileSync(path, "utf8");
    for (const [index, line] of text.split("\n").entries()) this.#replay(tryParseJson(line), index + 1);
    if (/[^\n]$/.test(text.slice(-1))) appendFileSync(path, "\n");
  }

  #replay(value: unknown, line: number): void {
    // A crash can cut a line short.
    if (value === undefined) return;
    const record = asObject(value)?.version === VERSION ? v.safeParse(RECORD, value) : undefined;
    if (!record?.success)
      throw new UsageError(
        `${this.path}:${line} is not a version ${VERSION} transcript record. Was it written by a newer hookrail?`,
      );
    if ("message" in record.output) {
      this.#messages.push(record.output.message);
      for (const name of record.output.skills) this.skills.add(name);
    } else this.#messages = [];
  }

  /** What the model is to remember. */
  get messages(): ModelMessage[] {
    return this.#messages.flatMap((message, index, all) => [
      message,
      ...missingResults(message, all[index + 1]),
    ]) as ModelMessage[];
  }

  add(message: Message): void {
    this.#messages.push(message);
    this.#write({ type: message.role, message, skills: this.skills.size > 0 ? [...this.skills] : undefined });
  }

  /** The model forgets what came before. The file keeps it. */
  reset(): void {
    this.#messages = [];
    this.#write({ type: "reset" });
  }

  /** A session in which nothing was said leaves no file. */
  close(): void {
    if (statSync(this.path, { throwIfNoEntry: false })?.size === 0) rmSync(this.path);
  }

  #write(record: object): void {
    const line = JSON.stringify({ version: VERSION, timestamp: new Date().toISOString(), ...record });
    appendFileSync(this.path, `${line}\n`, { mode: 0o600 });
  }
}
