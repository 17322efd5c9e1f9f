// A module as an ordinary command hook: an agent's payload comes in, and the answer that the agent obeys goes out.
import { readStdin } from "../cli/stdio.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { EventName } from "../core/events.ts";
import { isObject, type JsonObject, tryParseJson } from "../core/json.ts";
import { MAX_TIMEOUT_MS } from "../core/limits.ts";
import {
  HOSTS,
  type HostCall,
  type HostName,
  type HostReply,
  readPayload,
  recogniseHost,
  serveHost,
} from "../dialects/hosts/index.ts";
import type { ModuleOutcome } from "../handlers/module/messages.ts";
import { unjudged } from "./unjudged.ts";
import { verdictOf } from "./verdict.ts";

/** An agent that runs out of patience goes ahead with the tool call, so we have to give up, and deny, before it does. */
const GUARD_TIMEOUT_MS: number = 25_000;

export interface CommandHook {
  name: string;
  /** Default: whichever the payload looks like. */
  agent?: HostName | undefined;
  timeoutMs?: number | undefined;
  call(event: EventName, payload: JsonObject, timeoutMs: number): Promise<ModuleOutcome>;
}

async function readCall(agent: HostName | undefined): Promise<HostCall> {
  if (process.stdin.isTTY) throw new UsageError("A hook reads an agent's event, as JSON, from stdin.");
  const payload = tryParseJson(new TextDecoder().decode(await readStdin()));
  if (!isObject(payload)) throw new UsageError("Its stdin is not a JSON object.");
  const host = agent ?? recogniseHost(payload, process.env);
  if (!host) throw new UsageError('Its stdin has no "hook_event_name".');
  return readPayload(host, payload);
}

/** Agents read stderr as the reason for a block, and some read it as the answer when stdout is empty. */
function withLogOnStderr(reply: HostReply, log: string): HostReply {
  return log === "" || reply.code !== 0
    ? reply
    : { ...reply, stdout: reply.stdout || "{}\n", stderr: reply.stderr + log };
}

async function answerCall(call: HostCall, hook: CommandHook): Promise<HostReply> {
  const { events, title } = HOSTS[call.host];
  if (!Object.hasOwn(events, call.hostEvent))
    return {
      code: 0,
      stdout: "{}\n",
      stderr: `Hook "${hook.name}" did not run: hookrail has no event for ${title}'s ${call.hostEvent}.\n`,
    };
  const possible: readonly string[] = events[call.hostEvent]?.fires ?? [];
  let log = "";

  async function run(event: EventName, payload: JsonObject): Promise<ModuleOutcome> {
    const timeoutMs = hook.timeoutMs ?? (event === "BeforeTool" ? GUARD_TIMEOUT_MS : MAX_TIMEOUT_MS);
    const outcome = await hook.call(event, payload, timeoutMs);
    log += (outcome.kind === "returned" ? outcome.log : outcome.stderr) ?? "";
    // One event of the agent's can be two of ours, and a handler for either is enough.
    return outcome.handlesOnly?.some((other) => possible.includes(other))
      ? { kind: "returned", value: undefined }
      : outcome;
  }

  // A chunk is offered twice, to the hooks that take chunks and to the others. The module is one hook.
  const firings = call.firings.filter(({ fields }) => !fields.partial);
  const reply = await serveHost({ ...call, firings }, (firing) =>
    verdictOf(hook.name, firing, run).catch((error: unknown) =>
      unjudged(firing, `Hook "${hook.name}" could not be run. ${messageOf(error)}`),
    ),
  );
  return withLogOnStderr(reply, log);
}

/** Never rejects. Input that cannot be read may have been a tool call, so it is answered with exit 2. */
export async function answerAgent(hook: CommandHook): Promise<HostReply> {
  try {
    return await answerCall(await readCall(hook.agent), hook);
  } catch (error) {
    return { code: 2, stdout: "", stderr: `Hook "${hook.name}" could not be run. ${messageOf(error)}\n` };
  }
}
