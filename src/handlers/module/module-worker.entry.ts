// The process in which a module stays loaded. It serves one call at a time. Arguments: the module, and its stamp.
import type { HookContext } from "../../core/answer.ts";
import { messageOf } from "../../core/errors.ts";
import { asObject } from "../../core/json.ts";
import { inMib, MAX_OUTPUT_BYTES } from "../../core/limits.ts";
import { failed } from "../../core/outcome.ts";
import type { Environment } from "../../core/places.ts";
import { excerpt } from "../../core/text.ts";
import { type HostChannel, openHostChannel } from "./host-channel.ts";
import { divert, invoke, thrown } from "./invoke.ts";
import { loadModule } from "./load.ts";
import {
  type CallMessage,
  FAREWELL_MS,
  MAX_LOG_CHARACTERS,
  type ModuleOutcome,
  type WorkerMessage,
} from "./messages.ts";
import { stampOf } from "./stamp.ts";

const [path = "", trustedStamp] = process.argv.splice(2);
const channel: HostChannel = openHostChannel((line) => void answer(line), leave);
let namespace: unknown;
let env: Environment = { ...process.env };
let logRoom: number = MAX_LOG_CHARACTERS;
/** For the call in progress. Made when a handler asks for its signal, which few do. */
let controller: AbortController | undefined;
const context: HookContext = {
  get signal(): AbortSignal {
    controller ??= new AbortController();
    return controller.signal;
  },
};

function send(message: WorkerMessage): void {
  channel.send(JSON.stringify(message));
}

function log(text: string): void {
  if (logRoom > 0) send({ kind: "log", text: text.slice(0, logRoom) });
  logRoom -= text.length;
}

function crash(outcome: ModuleOutcome): void {
  send({ kind: "crashed", outcome });
  channel.flush(() => process.exit(1));
}

function leave(): void {
  channel.close();
  setTimeout(() => process.exit(), FAREWELL_MS).unref();
}

/** Only what differs is touched, so that variables which the module set for itself stay. */
function adopt(next: Environment): void {
  for (const name of Object.keys(env)) if (next[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(next)) if (value !== env[name]) process.env[name] = value;
  env = next;
}

function lineFor(outcome: ModuleOutcome): string {
  let problem: ModuleOutcome;
  try {
    const line = JSON.stringify(outcome);
    if (Buffer.byteLength(line) <= MAX_OUTPUT_BYTES) return line;
    problem = failed("too-much-output", `returned more than ${inMib(MAX_OUTPUT_BYTES)}`);
  } catch (error) {
    problem = failed("bad-output", `returned a value that is not JSON: ${excerpt(messageOf(error))}`);
  }
  // A deny stands, whatever came with it.
  const { decision, reason } = (outcome.kind === "returned" && asObject(outcome.value)) || {};
  if (decision !== "deny" && decision !== "stop") return JSON.stringify(problem);
  const value = { decision, reason: typeof reason === "string" ? excerpt(reason, 10_000) : undefined };
  return JSON.stringify({ kind: "returned", value });
}

async function answer(line: string): Promise<void> {
  const call: CallMessage = JSON.parse(line);
  if (call.env) adopt(call.env);
  logRoom = MAX_LOG_CHARACTERS;
  channel.send(lineFor(await invoke(namespace, call.event, call.payload, context)));
  controller = undefined;
}

async function start(): Promise<void> {
  if (trustedStamp !== undefined && stampOf(path) !== trustedStamp)
    return crash(failed("not-started", "was not loaded: its file changed after its trust was checked"));
  const loaded = await loadModule(path);
  namespace = loaded.namespace;
  send({ kind: "ready", imports: loaded.imports });
}

divert(process.stdout, log);
divert(process.stderr, log);
process.on("uncaughtException", (error) => crash(thrown("crashed", error)));
process.on("SIGTERM", () => {
  controller ??= new AbortController();
  controller.abort();
  leave();
});
start().catch((error: unknown) => crash(thrown("could not be loaded", error)));
