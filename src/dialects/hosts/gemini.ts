import { asObject, asText, type JsonObject } from "../../core/json.ts";
import { llmResponseOf } from "../../core/model.ts";
import { responseText } from "../../core/tool-response.ts";
import { afterFailure, afterSuccess, kindOfCall, openCommon } from "./firings.ts";
import type { Firing, Host, HostCall, HostEvent, HostReply, Ruling } from "./host.ts";
import { blockFields, blocks, jsonReply, withBlockingExit } from "./replies.ts";

const EXIT_LINES: RegExp = /^Exit Code: -?[1-9]\d*$/gm;

/** A command that failed has no `error`. Its code is a line that Gemini CLI adds to what the command printed. */
function errorOf(fields: JsonObject): string | undefined {
  const response = asObject(fields.tool_response);
  if (response?.error) return asText(asObject(response.error)?.message) ?? responseText(response.error);
  if (kindOfCall(fields) !== "shell" || typeof response?.returnDisplay !== "string") return undefined;
  const exitLines = (text: string): number => text.match(EXIT_LINES)?.length ?? 0;
  const told = responseText(response);
  return exitLines(told) > exitLines(response.returnDisplay) ? told : undefined;
}

function readAfterTool(fields: JsonObject): Firing[] {
  const error = errorOf(fields);
  return error === undefined ? afterSuccess(fields) : afterFailure({ ...fields, error });
}

function messageCount(request: unknown): number {
  const messages = asObject(request)?.messages;
  return Array.isArray(messages) ? messages.length : 0;
}

/** The answers of Gemini CLI and of Codely, which follows it. */
export function geminiReply(given: Ruling, call: HostCall): HostReply {
  const { tool_input, llm_request, llm_response } = given.rewrites;
  const specific = { tool_input, llm_request, llm_response, toolConfig: given.toolConfig };
  const more = { tailToolCallRequest: given.tailToolCall, clearContext: given.clearContext };
  let ruling = given;
  if (call.hostEvent === "BeforeModel" && llm_response) {
    ruling = { ...given, decision: "deny", reason: "A hook answered in the model's place." };
  } else if (llm_request && messageCount(llm_request) < messageCount(call.fields.llm_request)) {
    ruling = { ...given, decision: "deny", reason: "A hook removed messages, which this agent would send anyway." };
  } else if (call.hostEvent === "AfterModel" && blocks(given)) {
    // A deny alone lets the chunk through.
    specific.llm_response = llmResponseOf(given.reason);
  } else if (given.clearContext && given.decision === "continue") {
    // It only counts beside a deny or a stop, and the turn is over anyway.
    ruling = { ...given, decision: "stop", reason: "A hook cleared the context." };
  }
  const reply = jsonReply(ruling, call, blockFields(ruling), { ...specific, ...more });
  return withBlockingExit(reply, ruling, call, ruling.reason);
}

/** The events on which Codely is like Gemini CLI. */
export const GEMINI_EVENTS: Readonly<Record<string, HostEvent>> = {
  SessionStart: { fires: ["SessionStart"], obeys: ["context"] },
  SessionEnd: { fires: ["SessionEnd"], obeys: [] },
  BeforeAgent: { fires: ["BeforeAgent"], obeys: ["deny", "stop", "context"] },
  AfterAgent: { fires: ["AfterAgent"], obeys: ["retry", "stop", "clearContext"] },
  BeforeModel: { fires: ["BeforeModel"], obeys: ["deny", "stop", "llm_request", "llm_response"] },
  BeforeToolSelection: { fires: ["BeforeToolSelection"], obeys: ["toolConfig"] },
  AfterModel: {
    fires: ["AfterModel"],
    // A chunk is all that there is, so it goes to the hooks that take chunks and then to those that do not.
    read: (fields) => [{ ...fields, partial: true }, fields].map((each) => ({ event: "AfterModel", fields: each })),
    obeys: ["deny", "stop", "llm_response"],
    caveat: "hooks see each streamed chunk, never the whole reply",
  },
  // A headless run hangs on `ask`, and a hook cannot tell whether it is in one.
  BeforeTool: { fires: ["BeforeTool"], obeys: ["deny", "stop", "tool_input"] },
  AfterTool: { fires: ["AfterTool"], obeys: ["deny", "stop", "context", "tailToolCall"] },
  Notification: { fires: ["Notification"], obeys: [] },
  PreCompress: { fires: ["PreCompress"], obeys: [] },
};

export const gemini: Host = {
  title: "Gemini CLI",
  dialect: "gemini",
  open: openCommon,
  reply: geminiReply,
  events: {
    ...GEMINI_EVENTS,
    AfterTool: {
      fires: ["AfterTool", "AfterToolFailure", "FileChanged"],
      read: readAfterTool,
      obeys: ["deny", "stop", "context", "tailToolCall"],
    },
    PreCompress: {
      fires: ["PreCompress"],
      obeys: [],
      caveat: "sent before nearly every model call, even when nothing is compressed",
    },
  },
};
