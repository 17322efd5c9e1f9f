// One call, from the host's payload to its answer. The resident and the cold path both come here.
import { messageOf } from "../../core/errors.ts";
import type { EventName } from "../../core/events.ts";
import { asObject, asText, type JsonObject, tryParseJson } from "../../core/json.ts";
import { MAX_EVENT_BYTES } from "../../core/limits.ts";
import { goesOn, type Verdict } from "../../core/verdict.ts";
import { type Firing, HOSTS, type HostReply, readPayload, serveHost, tellHost } from "../../dialects/hosts/index.ts";
import type { Hooks } from "../../engine/api.ts";
import { eventTooLarge } from "../../engine/firing.ts";
import type { Runtime } from "../../engine/runtime.ts";
import { touchesHooks } from "../../lifecycle/self-protection.ts";
import { fireOnce } from "../../oneshot/fire-once.ts";
import { isBridged } from "../records.ts";
import { canaryReason, isCanary } from "./canary.ts";
import { unlessRepeated } from "./repeats.ts";
import type { Request } from "./request.ts";
import { siteOf } from "./site.ts";

export interface Means {
  runtime?: Runtime;
  signal: AbortSignal;
}

/** Where giving up on the hooks might lose a deny. */
const GATES: readonly EventName[] = [
  "BeforeTool",
  "BeforeAgent",
  "UserPromptExpansion",
  "BeforeModel",
  "BeforeAutomationTask",
];

function withSelfProtection(verdict: Verdict, hooks: Hooks, cwd: string): Verdict {
  const input: JsonObject = verdict.input;
  if (!goesOn(verdict.decision)) return verdict;
  const call = { name: String(input.tool_name), args: asObject(input.tool_input) ?? {} };
  const reason = touchesHooks(hooks, call, asText(input.cwd) ?? cwd);
  return reason === undefined ? verdict : { ...verdict, decision: "ask", reason };
}

async function runHooks(request: Request, { runtime, signal }: Means): Promise<HostReply> {
  const { host, hostEvent, payload } = request;
  if (payload.length > MAX_EVENT_BYTES) throw eventTooLarge();
  const call = readPayload(host, tryParseJson(new TextDecoder().decode(payload)), hostEvent);
  const { projectDir, env, installs } = siteOf(request);
  const canary = isCanary(call);

  const fire = async ({ event, fields }: Firing): Promise<Verdict> => {
    const { verdict, hooks } = await fireOnce({
      event,
      fields,
      options: { projectDir, env, dialects: "all" },
      runtime,
      signal,
      ignoreTrustOverrides: true,
      keep: (hook) => !canary && isBridged(hook, host, installs),
    });
    if (canary) return { ...verdict, decision: "deny", reason: canaryReason(call) };
    return event === "BeforeTool" ? withSelfProtection(verdict, hooks, request.cwd) : verdict;
  };
  const reply = await unlessRepeated(request, call, !!installs.user && !!installs.project, () => serveHost(call, fire));
  return reply ?? { stdout: "", stderr: "", code: 0 };
}

/** Never rejects. A tool call that the hooks could not judge is refused. */
export async function answerRequest(request: Request, { runtime, signal }: Means): Promise<HostReply> {
  const { host, hostEvent, seconds } = request;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), seconds * 1000);
  try {
    return await runHooks(request, { runtime, signal: AbortSignal.any([signal, deadline.signal]) });
  } catch (error) {
    const late = deadline.signal.aborted;
    const why = late ? `They took over ${seconds} s, and ${HOSTS[host].title} would not wait.` : messageOf(error);
    const [event] = HOSTS[host].events[hostEvent]?.fires ?? [];
    const refused = event === "BeforeTool" || (late && GATES.some((gate) => gate === event));
    return tellHost(host, hostEvent, refused ? "deny" : "continue", `hookrail got no verdict from the hooks. ${why}`);
  } finally {
    clearTimeout(timer);
  }
}
