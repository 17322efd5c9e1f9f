// DotCraft's `hooks.json` format.
import type { EventName } from "../../core/events.ts";
import { asObject, type JsonObject, withoutUndefined } from "../../core/json.ts";
import { becomes, openCommon, TOOL_FAILURE, TURN_END } from "./firings.ts";
import type { Host, HostCall, HostEvent, HostReply, Ruling } from "./host.ts";
import { blockFields, jsonReply, withBlockingExit } from "./replies.ts";

const NATIVE_TOOLS: ReadonlyMap<unknown, string> = new Map([
  ["Bash", "Exec"],
  ["Write", "WriteFile"],
  ["Edit", "EditFile"],
]);

const FILE_TOOLS: ReadonlyMap<unknown, string> = new Map([
  ["read", "ReadFile"],
  ["write", "WriteFile"],
  ["edit", "EditFile"],
]);

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Every field comes in two spellings, and a call in native and portable form. We keep one of each. */
function open(payload: JsonObject): ReturnType<Host["open"]> {
  const spelled = Object.fromEntries(Object.entries(payload).map(([key, value]) => [snakeCase(key), value]));
  const { hostEvent, fields } = openCommon(spelled);
  // Its `source` is the settings file that the hook came from.
  const { source: _source, tool_name, tool_args, tool_input, tool_result, ...rest } = fields;
  const call = tool_name !== undefined && {
    tool_name: NATIVE_TOOLS.get(tool_name) ?? tool_name,
    tool_input: tool_args ?? tool_input ?? {},
  };
  return { hostEvent, fields: withoutUndefined({ tool_response: tool_result, ...rest, ...call }) };
}

/** For events that come dressed as a call to a tool of their own name. */
function unwrapped(event: EventName, change: (inner: JsonObject) => JsonObject): Pick<HostEvent, "fires" | "read"> {
  return becomes(event, (fields) => {
    const inner = asObject(fields.tool_input) ?? {};
    return { ...inner, tool_name: undefined, tool_input: undefined, ...change(inner) };
  });
}

function requestedCall({ kind, command, operation, target, working_dir }: JsonObject): JsonObject {
  if (kind === "shell") {
    return { tool_name: "Exec", tool_input: withoutUndefined({ command: command ?? target, workingDir: working_dir }) };
  }
  const tool = kind === "file" ? FILE_TOOLS.get(operation) : undefined;
  return { tool_name: tool ?? String(kind), tool_input: tool ? { path: target } : { operation, target } };
}

const agentOf = (inner: JsonObject): JsonObject => ({
  agent_id: inner.child_thread_id ?? "",
  agent_type: inner.agent_role ?? "",
});

const triggerOf = (inner: JsonObject): JsonObject => ({ trigger: inner.trigger ?? "auto" });

export const dotcraft: Host = {
  title: "DotCraft",
  dialect: "dotcraft",
  open,
  events: {
    SessionStart: { ...becomes("SessionStart", () => ({ source: "startup" })), obeys: ["context"] },
    SessionEnd: { ...becomes("SessionEnd", () => ({ reason: "other" })), obeys: [] },
    UserPromptSubmit: { fires: ["BeforeAgent"], obeys: ["deny", "context"] },
    PrePrompt: { fires: ["BeforeAgent"], obeys: ["deny", "context"], redundant: true },
    Stop: { ...TURN_END, obeys: ["retry"], caveat: "a retry is queued as a new turn, once" },
    PreToolUse: { fires: ["BeforeTool"], obeys: ["deny"] },
    PermissionRequest: { ...unwrapped("PermissionRequest", requestedCall), obeys: ["deny"] },
    // Its tools report many errors as ordinary text, so a result does not show that a file was changed.
    PostToolUse: {
      ...becomes("AfterTool", (fields) => ({ tool_response: fields.tool_response ?? "" })),
      obeys: ["context"],
    },
    PostToolUseFailure: { ...TOOL_FAILURE, obeys: ["context"] },
    SubagentStart: { ...unwrapped("SubagentStart", agentOf), obeys: [] },
    SubagentStop: {
      ...unwrapped("SubagentStop", (inner) => ({ ...agentOf(inner), result: inner.message })),
      obeys: [],
    },
    PreCompact: { ...unwrapped("PreCompress", triggerOf), obeys: ["deny", "context"] },
    PostCompact: { ...unwrapped("PostCompress", triggerOf), obeys: ["context"] },
  },
  reply: (ruling: Ruling, call: HostCall): HostReply =>
    withBlockingExit(jsonReply(ruling, call, blockFields(ruling)), ruling, call, ruling.reason),
};
