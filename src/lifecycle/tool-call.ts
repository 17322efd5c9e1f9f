import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../core/errors.ts";
import { asObject, asText, isObject } from "../core/json.ts";
import { withoutContextTags } from "../core/text.ts";
import { isFailedResponse, responseText } from "../core/tool-response.ts";
import { goesOn, type ToolCall } from "../core/verdict.ts";
import { admit, type CallFields } from "./admission.ts";
import { reasonOf } from "./channel.ts";
import { withContext } from "./context.ts";
import { expectFileChange } from "./file-change.ts";
import type { HostTool, Toolbox, ToolOutcome, ToolRequest } from "./tool-types.ts";
import type { Turn } from "./turn.ts";

const MAX_TAIL_CALLS: number = 8;

/** The tail calls that led to a call. */
interface Chain {
  first: string;
  length: number;
}

interface Run {
  /** What hooks see. A failed call's has an `error` key. */
  response: unknown;
  /** What the tool returned, unless it threw. */
  returned?: { output: unknown };
  error?: string;
}

/** A result as text for the model, with its context. */
export function textForModel({ output, error, context }: ToolOutcome): string {
  return withContext(withoutContextTags(error ?? responseText(output)), context);
}

export function failedResponse(message: string): unknown {
  return { llmContent: message, returnDisplay: message, error: { message } };
}

async function run(turn: Turn, tool: HostTool, { tool_input }: CallFields): Promise<Run> {
  try {
    const output = await tool.run(tool_input, turn.signal);
    const fields = asObject(output);
    // MCP marks a failure with `isError`.
    const response =
      fields?.isError === true ? { error: { message: responseText(output) }, ...fields } : (output ?? null);
    if (!isFailedResponse(response)) return { response, returned: { output } };
    const failure = asObject(response)?.error;
    return {
      response,
      returned: { output },
      error: asText(failure) ?? asText(asObject(failure)?.message) ?? responseText(response),
    };
  } catch (error) {
    return { response: failedResponse(messageOf(error)), error: messageOf(error) };
  }
}

function callOf({ tool_name, tool_input, tool_use_id, mcp_context }: CallFields): ToolOutcome["call"] {
  return { name: tool_name, args: tool_input, id: tool_use_id, mcp: mcp_context };
}

function refused(turn: Turn, fields: CallFields, reason: string, context: string[]): ToolOutcome {
  const call = callOf(fields);
  if (!turn.block) turn.channel.emit({ type: "tool-denied", call: { name: call.name, args: call.args }, reason });
  return { call, status: "cancelled", error: `The call was denied: ${reason}`, context };
}

/** The tool's output, given the response that hooks were shown and the one that they left. */
function outputAfter(left: unknown, shown: unknown, output: unknown): unknown {
  if (isDeepStrictEqual(left, shown)) return output;
  if (!isObject(left) || !isObject(output) || shown === output || "error" in output) return left;
  // The `error` that was added to an MCP failure holds a copy of the text from before any masking.
  const { error: _added, ...rest } = left;
  return rest;
}

async function afterRun(
  turn: Turn,
  fields: CallFields,
  ran: Run,
  duration_ms: number,
): Promise<{ outcome: ToolOutcome; tail?: ToolCall }> {
  const { response: tool_response, returned, error } = ran;
  const after = { ...fields, tool_response, duration_ms };
  const context: string[] = [];
  if (turn.signal?.aborted) {
    // Without the signal: hooks are to hear of a call that was cut short.
    if (error !== undefined) await turn.channel.fire("AfterToolFailure", { ...after, error, is_interrupt: true });
    turn.signal.throwIfAborted();
  }
  if (error !== undefined)
    context.push(...(await turn.fire("AfterToolFailure", { ...after, error, is_interrupt: false })).context);
  const verdict = await turn.fire("AfterTool", after);
  context.push(...verdict.context);
  const base = { call: callOf(fields), status: error === undefined ? "success" : "error", context } as const;
  if (!goesOn(verdict.decision))
    return { outcome: { ...base, error: `A hook withheld the result: ${reasonOf(verdict)}` } };
  const left = verdict.input.tool_response;
  const result = returned
    ? { output: outputAfter(left, tool_response, returned.output) }
    : { error: responseText(left) };
  return { outcome: { ...base, ...result }, tail: verdict.tailToolCall };
}

/** A hook may ask for a tool by any dialect's name. */
function inHostNames(turn: Turn, call: ToolCall, tools: Toolbox): ToolCall {
  if (Object.hasOwn(tools, call.name)) return call;
  const names = turn.channel.session.hooks.tools;
  const own = Object.entries(tools).find(([name, { mcp }]) => names.same(names.nameIn("gemini", name, mcp), call.name));
  return own ? names.retarget(call, own[0]) : call;
}

export async function callTool(turn: Turn, request: ToolRequest, tools: Toolbox, chain?: Chain): Promise<ToolOutcome> {
  const { name, args, id = randomUUID() } = request;
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  const given: CallFields = {
    tool_name: name,
    tool_input: args,
    tool_use_id: id,
    ...(tool?.mcp && { mcp_context: tool.mcp }),
    ...(chain && { original_request_name: chain.first }),
  };
  if (!tool) return refused(turn, given, `There is no tool named ${name}.`, []);

  const { fields, context, refusal } = await admit(turn, tool, given, request.approved);
  const todos = refusal === undefined ? turn.todos.changesIn(turn, fields) : undefined;
  // Another call may have stopped the turn while this one waited.
  const objection = refusal ?? (await todos?.validate()) ?? turn.block?.message;
  if (objection !== undefined) return refused(turn, fields, objection, context);

  const change = expectFileChange(turn, fields);
  const began = performance.now();
  const ran = await run(turn, tool, fields);
  const duration = Math.round(performance.now() - began);
  if (ran.error === undefined) await todos?.written();
  let { outcome, tail } = await afterRun(turn, fields, ran, duration);
  context.push(...outcome.context);

  const next = { first: chain?.first ?? name, length: (chain?.length ?? 0) + 1 };
  if (tail && next.length > MAX_TAIL_CALLS) {
    const message = `Hooks asked for more than ${MAX_TAIL_CALLS} tail calls after ${next.first}. The last result stands.`;
    turn.channel.emit({ type: "warning", code: "tail-call-cap", message });
  } else if (tail) {
    outcome = await callTool(turn, { ...inHostNames(turn, tail, tools), id }, tools, next);
    context.push(...outcome.context);
  }
  if (change && ran.error === undefined) await turn.fire("FileChanged", change);
  return { ...outcome, context };
}
