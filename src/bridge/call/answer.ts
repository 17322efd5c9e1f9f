// One call, from the host's payload to its answer. The resident and the cold path both come here.
import { messageOf } from "../../core/errors.ts";
import { type EventName, rowOf } from "../../core/events.ts";
import { tryParseJson } from "../../core/json.ts";
import { MAX_EVENT_BYTES } from "../../core/limits.ts";
import type { Verdict } from "../../core/verdict.ts";
import { type Firing, HOSTS, type HostReply, readPayload, serveHost, tellHost } from "../../dialects/hosts/index.ts";
import { eventTooLarge } from "../../engine/firing.ts";
import type { Runtime } from "../../engine/runtime.ts";
import { fireOnce } from "../../oneshot/fire-once.ts";
import { isBridged } from "../records.ts";
import { canaryReason, isCanary } from "./canary.ts";
import { withQuestions } from "./questions.ts";
import { unlessRepeated } from "./repeats.ts";
import type { Request } from "./request.ts";
import { siteOf } from "./site.ts";

export interface Means {
  runtime?: Runtime;
  signal: AbortSignal;
}

/** The hook that was cut off might have denied, or masked a result. So whatever can be refused is. */
function tooLate(verdict: Verdict, event: EventName, { host, hostEvent, seconds }: Request): Verdict {
  const { title, events } = HOSTS[host];
  const refuses = rowOf(event).powers.includes("deny") && events[hostEvent]?.obeys.includes("deny");
  if (!refuses || verdict.decision === "stop") return verdict;
  const reasons = [
    verdict.decision === "deny" && verdict.reason,
    `The hooks took over ${seconds} s, and ${title} would not wait.`,
    event === "AfterTool" && "The tool has run, but its result is withheld.",
  ];
  return { ...verdict, decision: "deny", reason: reasons.filter(Boolean).join(" ") };
}

async function runHooks(request: Request, { runtime, signal }: Means, deadline: AbortSignal): Promise<HostReply> {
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
      deadline,
      ignoreTrustOverrides: true,
      keep: (hook) => !canary && isBridged(hook, host, installs),
    });
    if (canary) return { ...verdict, decision: "deny", reason: canaryReason(call) };
    if (deadline.aborted) return tooLate(verdict, event, request);
    return event === "BeforeTool" ? withQuestions(verdict, hooks, request) : verdict;
  };
  const twice = !!installs.user && !!installs.project;
  const reply = await unlessRepeated(request, call, twice, () => serveHost(call, fire));
  return reply ?? { stdout: "", stderr: "", code: 0 };
}

/** A tool call that the hooks could not judge is refused. */
export function answerFailure({ host, hostEvent }: Request, error: unknown): HostReply {
  const decision = HOSTS[host].events[hostEvent]?.fires[0] === "BeforeTool" ? "deny" : "continue";
  return tellHost(host, hostEvent, decision, `hookrail got no verdict from the hooks. ${messageOf(error)}`);
}

/** Never rejects. */
export async function answerRequest(request: Request, means: Means): Promise<HostReply> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), request.seconds * 1000);
  try {
    return await runHooks(request, means, deadline.signal);
  } catch (error) {
    return answerFailure(request, error);
  } finally {
    clearTimeout(timer);
  }
}
