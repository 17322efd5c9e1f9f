// A hook's changes to an event, turned into whole fields in the caller's own names.
import { isDeepStrictEqual } from "node:util";
import { type Rewritable, rowOf } from "../../core/events.ts";
import { asObject, canonicalJson, isObject, type JsonObject } from "../../core/json.ts";
import { isFailedResponse, responseText, withResponseText } from "../../core/tool-response.ts";
import { viewOfCall } from "../common/payload.ts";
import type { Firing, Protocol } from "../protocol.ts";
import { behaviourOf, specificOf } from "./decision.ts";

/** The run that an answer belongs to. */
export interface Exchange {
  firing: Firing;
  protocol: Protocol;
  payload: JsonObject;
}

/** Its message completes the sentence `Hook "x" ...`. */
export class MalformedAnswer extends Error {}

export function expectObject(key: string, value: unknown): JsonObject {
  if (isObject(value)) return value;
  throw new MalformedAnswer(`answered with a "${key}" that is not an object`);
}

/** What an answer offers in each key that rewrites something. */
export function offeredRewrites(said: JsonObject): Partial<Record<Rewritable | "updatedInput", unknown>> {
  const specific = specificOf(said);
  return {
    tool_input: specific.tool_input ?? undefined,
    updatedInput: specific.updatedInput ?? behaviourOf(said).updatedInput ?? undefined,
    llm_request: specific.llm_request ?? undefined,
    llm_response: specific.llm_response ?? undefined,
    tool_response: specific.tool_response ?? specific.updatedToolOutput ?? specific.updatedMCPToolOutput ?? undefined,
  };
}

function toolInput(said: JsonObject, { firing, protocol }: Exchange): JsonObject | undefined {
  const offered = offeredRewrites(said);
  const key = protocol.answers.rewriteKeys.find((name) => offered[name] !== undefined);
  if (key === undefined) return undefined;
  const given = expectObject(key, offered[key]);
  const view = protocol.vocabulary && viewOfCall(protocol.vocabulary, firing);
  const whole = key === "updatedInput" ? given : { ...(view?.args ?? asObject(firing.fields.tool_input)), ...given };
  return view ? view.restore(whole) : whole;
}

function llmRequest(offered: unknown, original: JsonObject): JsonObject {
  // Many languages write null for a field that they leave out.
  const given = Object.entries(expectObject("llm_request", offered)).filter(([, value]) => value !== null);
  const { config, ...rest } = Object.fromEntries(given);
  const isMessage = (message: unknown): boolean =>
    isObject(message) && typeof message.role === "string" && message.content !== undefined;
  if (rest.messages !== undefined && !(Array.isArray(rest.messages) && rest.messages.every(isMessage))) {
    throw new MalformedAnswer('answered with "llm_request.messages" that are not a list of { role, content }');
  }
  const merged =
    config === undefined
      ? {}
      : { config: { ...asObject(original.config), ...expectObject("llm_request.config", config) } };
  return { ...original, ...rest, ...merged };
}

function candidateText(response: JsonObject): string | undefined {
  const parts = Array.isArray(response.candidates)
    ? asObject(asObject(response.candidates[0])?.content)?.parts
    : undefined;
  return Array.isArray(parts)
    ? parts.map((part: unknown) => (isObject(part) ? (part.text ?? "") : part)).join("")
    : undefined;
}

// A reply holds its text twice. A hook that masks one copy must not leave the secret in the other.
function llmResponse(offered: unknown, original: JsonObject): JsonObject {
  const given = expectObject("llm_response", offered);
  const [inCandidates, inText] = [candidateText(given), typeof given.text === "string" ? given.text : undefined];
  if (inCandidates !== undefined && inCandidates !== candidateText(original))
    return { ...original, ...given, text: inCandidates };
  const text = inText ?? inCandidates;
  if (text === undefined)
    throw new MalformedAnswer(
      'answered with an "llm_response" that has neither "text" nor "candidates[0].content.parts"',
    );
  if (text === (original.text ?? candidateText(original))) return { ...original, ...given };
  const first = Array.isArray(original.candidates) ? asObject(original.candidates[0]) : { finishReason: "STOP" };
  return { ...original, ...given, text, candidates: [{ ...first, content: { role: "model", parts: [text] } }] };
}

function toolResponse(offered: unknown, { firing, payload }: Exchange): unknown {
  const original = firing.fields.tool_response;
  // A hook in another process saw the result as JSON, and may have sent it back unchanged.
  if (payload.tool_response !== original && canonicalJson(offered) === canonicalJson(payload.tool_response))
    return original;
  const sameShape =
    payload.tool_response === original &&
    isObject(offered) === isObject(original) &&
    isFailedResponse(offered) === isFailedResponse(original);
  if (sameShape) return offered;
  return withResponseText(original, responseText(Array.isArray(offered) ? { content: offered } : offered));
}

/** Undefined if nothing changes. Throws MalformedAnswer. */
export function rewritesIn(said: JsonObject, exchange: Exchange): JsonObject | undefined {
  const { event, fields } = exchange.firing;
  const offered = offeredRewrites(said);
  const rewritten = (field: Rewritable): unknown => {
    if (field === "tool_input") return toolInput(said, exchange);
    if (offered[field] === undefined) return undefined;
    if (field === "tool_response") return toolResponse(offered[field], exchange);
    return (field === "llm_request" ? llmRequest : llmResponse)(offered[field], asObject(fields[field]) ?? {});
  };
  const changed = (rowOf(event).rewrites ?? [])
    .map((field): [string, unknown] => [field, rewritten(field)])
    .filter(([field, value]) => value !== undefined && !isDeepStrictEqual(value, fields[field]));
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}
