// When the bridge asks a person about a tool call, and when a question would not reach one.
import { isHook } from "../../core/hook.ts";
import { asObject, asText, type JsonObject } from "../../core/json.ts";
import { goesOn, type Verdict } from "../../core/verdict.ts";
import { HOSTS } from "../../dialects/hosts/index.ts";
import type { Hooks } from "../../engine/api.ts";
import { candidateFor, matcherOf } from "../../engine/hook-index.ts";
import { labelOf } from "../../engine/label.ts";
import { touchesHooks } from "../../lifecycle/self-protection.ts";
import type { Request } from "./request.ts";

function withSelfProtection(verdict: Verdict, hooks: Hooks, { cwd }: Request): Verdict {
  const input: JsonObject = verdict.input;
  if (!goesOn(verdict.decision)) return verdict;
  const call = { name: String(input.tool_name), args: asObject(input.tool_input) ?? {} };
  const reason = touchesHooks(hooks, call, asText(input.cwd) ?? cwd);
  return reason === undefined ? verdict : { ...verdict, decision: "ask", reason };
}

function withSureQuestion(verdict: Verdict, hooks: Hooks, { host }: Request): Verdict {
  const { title, dialect, allowCancelsAsk } = HOSTS[host];
  if (verdict.decision !== "ask" || !allowCancelsAsk) return verdict;
  const rival = hooks
    .inspect()
    .hooks.map(({ entry }) => entry)
    .filter(isHook)
    .filter((hook) => hook.dialect === dialect && hook.event === "BeforeTool" && !hook.background)
    .find((hook) => matcherOf(candidateFor(hook, hook.event)).test(verdict.input, hooks.tools));
  if (!rival) return verdict;
  const why = `${labelOf(rival)} in ${rival.file} could cancel the question in ${title}.`;
  return { ...verdict, decision: "deny", reason: `A hook wants a person to approve this: ${verdict.reason}\n${why}` };
}

/** The verdict on a tool call, as the host is to get it. */
export function withQuestions(verdict: Verdict, hooks: Hooks, request: Request): Verdict {
  return withSureQuestion(withSelfProtection(verdict, hooks, request), hooks, request);
}
