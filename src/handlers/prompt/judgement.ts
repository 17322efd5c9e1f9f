// What a model answered.
import { asObject, asText, asWord, tryParseJson, withoutUndefined } from "../../core/json.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";

type Judgement = Outcome & { kind: "judged" };

/** Many prompts in use ask for a command hook's answer, and a model may follow them rather than us. */
const DECISIONS: ReadonlyMap<unknown, boolean> = new Map([
  ["approve", true],
  ["allow", true],
  ["block", false],
  ["deny", false],
  // A judge cannot put a question, and this one has not consented.
  ["ask", false],
]);

function parse(text: string): Judgement | undefined {
  const reply = asObject(tryParseJson(text));
  if (!reply) return undefined;
  const specific = asObject(reply.hookSpecificOutput) ?? {};
  const decisions = [reply.decision, reply.permissionDecision, specific.permissionDecision];
  const votes = [
    asWord(reply.ok) === "false" ? false : reply.ok,
    ...decisions.map((decision) => DECISIONS.get(asWord(decision))),
  ].filter((vote) => typeof vote === "boolean");
  if (votes.length === 0) return undefined;
  return withoutUndefined({
    kind: "judged",
    ok: votes.every(Boolean),
    reason: asText(reply.reason) ?? asText(specific.permissionDecisionReason ?? reply.permissionDecisionReason),
    context: asText(reply.additionalContext ?? specific.additionalContext),
    impossible: reply.impossible === true || undefined,
  });
}

/** Also as Python and JavaScript would write it. */
const REFUSAL: RegExp =
  /[{,]\s*["']?(?:ok["']?\s*:\s*["']?false|(?:permission)?decision["']?\s*:\s*["'](?:block|deny))\b/i;
const REASON: RegExp = /reason["']?\s*:\s*(["'])(.*?)(?:\1\s*(?:\}|,\s*["']?\w+["']?\s*:)|$)/is;

/** Models leave quotes and line breaks in a reason unescaped, and run out of tokens in the middle of one. */
function brokenRefusal(text: string): Judgement | undefined {
  if (!REFUSAL.test(text)) return undefined;
  const written = REASON.exec(text)?.[2];
  const reason = written && (asText(tryParseJson(`"${written}"`)) ?? written);
  return withoutUndefined({ kind: "judged", ok: false, reason: reason || undefined });
}

/** Consent has to be the whole reply, as prose may be quoting the event. A refusal counts amid prose and in broken JSON too. */
export function readJudgement(reply: string): Outcome {
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, "").trim();
  const whole = parse(/^```(?:json)?(.*)```$/is.exec(text)?.[1] ?? text);
  if (whole) return whole;
  const candidates = [text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1), ...(text.match(/\{[^{}]*\}/g) ?? [])];
  const refusal = candidates.map(parse).find((judgement) => judgement?.ok === false) ?? brokenRefusal(text);
  const said = text === "" ? "nothing" : `"${excerpt(text)}"`;
  return refusal ?? failed("bad-output", `expected {"ok": true or false} from the model, which said ${said}`);
}
