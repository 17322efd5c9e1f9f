// From any kind of outcome to one shape, before the hook's powers are applied.
import { isObject, type JsonObject } from "../../core/json.ts";
import { MAX_NESTING, nestsTooDeep } from "../../core/limits.ts";
import type { Failure, Outcome } from "../../core/outcome.ts";
import { excerpt } from "../../core/text.ts";
import type { AnswerStyle } from "../protocol.ts";
import { asks, type Objection, objectionIn, specificOf, unknownDecision } from "./decision.ts";
import { type Printed, readPrinted } from "./output.ts";

export interface Statement {
  objection?: Objection;
  /** A clean JSON answer. */
  said?: JsonObject;
  text?: string;
  /** What went wrong, unless the objection counts. */
  failure?: Failure;
  /** Set when JSON with some effect was lost among other output. */
  noisy?: boolean;
  /** Where plain text goes, if not where the protocol says. */
  textIsMessage?: boolean;
  /** A judge found that more work would not help. */
  futile?: boolean;
}

const badOutput = (message: string): Failure => ({ kind: "bad-output", message });

function exitFailure(code: number, stderr: string): Failure {
  return { kind: "exit-code", message: `exited with code ${code}${stderr.trim() && `: ${excerpt(stderr)}`}` };
}

function objectsIn(printed: Printed): JsonObject[] {
  return printed.kind === "json" ? [printed.value] : printed.kind === "text" ? printed.objects : [];
}

function objectionAmong(printed: Printed, style: AnswerStyle): Objection | undefined {
  const objections = objectsIn(printed).flatMap((said) => objectionIn(said, style) ?? []);
  return objections.reduce<Objection | undefined>(
    (a, b) => (a ? { stop: a.stop || b.stop, block: a.block ?? b.block, reason: a.reason ?? b.reason } : b),
    undefined,
  );
}

function fromJson(said: JsonObject, style: AnswerStyle): Statement {
  const objection = objectionIn(said, style);
  if (nestsTooDeep(said))
    return { objection, failure: badOutput(`answered with JSON nested more than ${MAX_NESTING} deep`) };
  const unknown = objection ? undefined : unknownDecision(said);
  if (unknown === undefined) return { said, objection };
  return {
    failure: badOutput(`answered with the unknown decision "${excerpt(unknown, 40)}". Use "deny", "ask" or "allow"`),
  };
}

function fromPrinted(printed: Printed, style: AnswerStyle): Statement {
  if (printed.kind === "nothing") return {};
  if (printed.kind === "json") return fromJson(printed.value, style);
  const objection = objectionAmong(printed, style);
  const [first] = printed.objects;
  if (style.json === "first-line" && first) return { ...fromJson(first, style), objection };
  if (objection) return { objection, text: printed.text };
  if (printed.brokenJson) return { failure: badOutput(`printed broken JSON: ${excerpt(printed.text)}`) };
  const noisy = printed.objects.some((said) => asks(said) || Object.keys(specificOf(said)).length > 0);
  return { text: printed.text, noisy };
}

function fromProcess(
  end: { code?: number; failure?: Failure; stdout?: string; stderr?: string },
  style: AnswerStyle,
): Statement {
  const { code, stdout = "", stderr = "" } = end;
  const failure = end.failure ?? (code ? exitFailure(code, stderr) : undefined);
  if (style.json === "none")
    return {
      failure,
      objection: code
        ? { stop: false, block: "block", reason: stderr.trim() || stdout.trim() || undefined }
        : undefined,
    };

  const printed = readPrinted(stdout);
  const statement = fromPrinted(printed, style);
  // Gemini CLI and Qwen Code read stderr when stdout is empty. A log line there is no reason, though.
  const onStderr =
    printed.kind === "nothing" ? objectionAmong(readPrinted(stderr), { ...style, reasonBlocks: false }) : undefined;
  const objection = statement.objection ?? onStderr;
  if (code === 2) {
    const reason = objection?.reason ?? (stderr.trim() || (objection ? undefined : statement.text));
    return {
      said: statement.said,
      failure,
      objection: { stop: objection?.stop ?? false, block: objection?.block ?? "block", reason },
    };
  }
  const explained = objection && {
    ...objection,
    reason: objection.reason ?? (onStderr ? undefined : stderr.trim() || undefined),
  };
  return failure ? { failure, objection: explained } : { ...statement, objection: explained };
}

/** A function's flat answer in the form that scripts print, which it may also use. */
function fromValue(value: unknown, style: AnswerStyle): Statement {
  if (value === undefined || value === null || value === true) return {};
  if (value === false) return { objection: { stop: false, block: "deny" } };
  if (!isObject(value))
    return {
      failure: badOutput(`returned a ${typeof value}. Return an object such as { decision: "deny" }, or nothing`),
    };
  const {
    context: additionalContext,
    tailToolCall: tailToolCallRequest,
    message,
    decision,
    reason,
    ...effects
  } = value;
  const hookSpecificOutput = { ...effects, additionalContext, tailToolCallRequest, ...specificOf(value) };
  return fromJson({ systemMessage: message, ...value, hookSpecificOutput }, style);
}

function fromReply({ body, json }: { body: string; json: boolean }, style: AnswerStyle): Statement {
  const statement = fromPrinted(readPrinted(body), style);
  const isMessage = !json && style.plainText === "message";
  if (statement.text === undefined || isMessage) return { ...statement, textIsMessage: true };
  const failure = badOutput(`replied with something other than a JSON object: ${excerpt(body)}`);
  return { failure, objection: statement.objection };
}

export function statementOf(outcome: Outcome, style: AnswerStyle): Statement {
  switch (outcome.kind) {
    case "exited":
    case "failed":
      return fromProcess(outcome, style);
    case "returned":
      return fromValue(outcome.value, style);
    case "replied":
      return fromReply(outcome, style);
    case "judged": {
      const said = { hookSpecificOutput: { additionalContext: outcome.context } };
      return {
        said,
        objection: outcome.ok ? undefined : { stop: false, block: "block", reason: outcome.reason },
        futile: outcome.impossible,
      };
    }
  }
}
