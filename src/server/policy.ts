// From the body that an agent's http hook posts to the reply that the agent obeys.
import { messageOf } from "../core/errors.ts";
import { type EventFields, rowOf } from "../core/events.ts";
import { asText, isObject, tryParseJson } from "../core/json.ts";
import { answerHost, type HostCall, type HostName, readPayload, serveHost } from "../dialects/hosts/index.ts";
import { unjudged } from "../exec/unjudged.ts";
import type { IdleSessions } from "./idle-sessions.ts";

export interface Reply {
  status: number;
  /** JSON. */
  body: string;
}

export interface Signals {
  /** The client has stopped waiting. */
  gone: AbortSignal;
  /** The service has. */
  closing: AbortSignal;
}

export const NO_OPINION: Reply = { status: 200, body: "{}" };

export function errorReply(status: number, error: string): Reply {
  return { status, body: JSON.stringify({ error }) };
}

const replyOf = (stdout: string): Reply => (stdout === "" ? NO_OPINION : { status: 200, body: stdout });

/** Agents carry on after an HTTP error, so a tool call that cannot be read is answered with a deny. */
export function unreadable(host: HostName, start: string, status: number, why: string): Reply {
  if (!/"hook_event_name"\s*:\s*"PreToolUse"/.test(start)) return errorReply(status, why);
  const call = readPayload(host, { hook_event_name: "PreToolUse" });
  return replyOf(
    answerHost(
      call,
      call.firings.map((firing) => unjudged(firing, why)),
    ).stdout,
  );
}

export async function judge(host: HostName, body: string, sessions: IdleSessions, signals: Signals): Promise<Reply> {
  const payload = tryParseJson(body);
  if (!isObject(payload)) return unreadable(host, body, 400, "The body is not a JSON object.");
  let call: HostCall;
  try {
    call = readPayload(host, payload);
  } catch (error) {
    return errorReply(400, messageOf(error));
  }
  const id = asText(call.fields.session_id);
  const session = sessions.use(id);
  const { stdout } = await serveHost(call, async (firing) => {
    const { event, fields } = firing;
    if (event === "SessionEnd" && id !== undefined) sessions.forget(id);
    // An agent does not wait for an event that decides nothing, and its hooks should still finish.
    const signal = rowOf(event).powers.length > 0 ? signals.gone : signals.closing;
    try {
      return await session.fire(event, fields as EventFields, { signal });
    } catch (error) {
      return unjudged(firing, messageOf(error));
    }
  });
  return replyOf(stdout);
}
