// What a model answered.
import { asObject, asText, tryParseJson, withoutUndefined } from "../../core/json.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";

type Judgement = Outcome & { kind: "judged" };

/** Many prompts in use ask for a command hook's `decision`, and a model may follow them rather than us. */
const DECISIONS: ReadonlyMap<unknown, boolean> = new Map([
  ["approve", true],
  ["allow", true],
  ["block", false],
  ["deny", false],
]);

function parse(text: string): Judgement | undefined {
  const reply = asObject(tryParseJson(text));
  if (!reply) return undefined;
  const votes = [reply.ok, DECISIONS.get(reply.decision)].filter((vote) => typeof vote === "boolean");
  if (votes.length === 0) return undefined;
  return withoutUndefined({
    kind: "judged",
    ok: votes.every(Boolean),
    reason: asText(reply.reason),
    context: asText(reply.additionalContext),
    impossible: reply.impossible === true || undefined,
  });
}

const REFUSAL: RegExp = /[{,]\s*(?:"ok"\s*:\s*false\b|"decision"\s*:\s*"(?:block|deny)")/;
const REASON: RegExp = /"reason"\s*:\s*"(.*?)(?:"\s*(?:\}|,\s*"\w+"\s*:)|$)/s;

/** Models leave quotes and line breaks in a reason unescaped, and run out of tokens in the middle of one. */
function brokenRefusal(text: string): Judgement | undefined {
  if (!REFUSAL.test(text)) return undefined;
  const written = REASON.exec(text)?.[1];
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
