// The hooks.json format.
import type { EventName } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { responseText } from "../../core/tool-response.ts";
import { callSucceeded } from "../claude/protocol.ts";
import { MATCH_ALL, regexPattern, toolNameIn } from "../common/matchers.ts";
import { viewOfCall } from "../common/payload.ts";
import type { Firing, Matcher, Protocol } from "../protocol.ts";
import { craftEventsProtocol } from "./events-protocol.ts";

/** Other names for a tool. The first is the one that the payload carries. */
export const CRAFT_ALIASES: ReadonlyMap<string, readonly string[]> = new Map([
  ["Exec", ["Bash", "Shell"]],
  ["WriteFile", ["Write"]],
  ["EditFile", ["Edit"]],
]);
const PORTABLE_COPIES: Readonly<Record<string, string>> = {
  path: "file_path",
  oldText: "old_string",
  newText: "new_string",
  replaceAll: "replace_all",
};

function approvalDetails(firing: Firing): JsonObject {
  const call = viewOfCall("dotcraft", firing);
  const { command, workingDir, path } = call?.args ?? {};
  const kind = call?.kind === "shell" ? "shell" : path === undefined ? "tool" : "file";
  return {
    approval_type: kind,
    kind,
    operation: call?.kind ?? call?.name,
    target: command ?? path ?? call?.name,
    command,
    working_dir: workingDir,
  };
}

const compaction = ({ fields }: Firing): JsonObject => ({
  trigger: fields.trigger,
  compaction_trigger: fields.trigger,
});
const subagent = ({ fields }: Firing): JsonObject => ({
  child_thread_id: fields.agent_id,
  parent_thread_id: fields.session_id,
  agent_role: fields.agent_type,
  message: fields.result,
});

/** These events pose as calls to a tool of the event's name, with these arguments. */
const PSEUDO_CALLS: Partial<Record<EventName, { name: string; args(firing: Firing): JsonObject }>> = {
  PermissionRequest: { name: "PermissionRequest", args: approvalDetails },
  PreCompress: { name: "PreCompact", args: compaction },
  PostCompress: { name: "PostCompact", args: compaction },
  SubagentStart: { name: "SubagentStart", args: subagent },
  SubagentStop: { name: "SubagentStop", args: subagent },
};

function inBothSpellings(fields: JsonObject): JsonObject {
  const camel = (key: string): string => key.replace(/_(\w)/g, (_all, letter: string) => letter.toUpperCase());
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    present.flatMap(([key, value]) => [
      [camel(key), value],
      [key, value],
    ]),
  );
}

function toolFields(firing: Firing): JsonObject {
  const pseudo = PSEUDO_CALLS[firing.event];
  if (pseudo) {
    const args = inBothSpellings(pseudo.args(firing));
    return { tool_name: pseudo.name, tool_args: args, tool_input: args };
  }
  const call = viewOfCall("dotcraft", firing);
  if (!call) return { tool_input: {} };
  const copied = call.kind === "write" || call.kind === "edit" ? Object.entries(PORTABLE_COPIES) : [];
  const copies = copied
    .filter(([native]) => native in call.args)
    .map(([native, portable]) => [portable, call.args[native]]);
  const result = firing.event === "AfterTool" ? responseText(firing.fields.tool_response) : undefined;
  return {
    tool_name: CRAFT_ALIASES.get(call.name)?.[0] ?? call.name,
    tool_args: call.args,
    tool_input: { ...call.args, ...Object.fromEntries(copies) },
    tool_result: result,
    tool_response: result,
  };
}

function craftMatcher(text: string, event: EventName): Matcher {
  const { test, problem } = regexPattern(text, true);
  const pseudo = PSEUDO_CALLS[event];
  if (pseudo) {
    const never = `is tried against the event's name, "${pseudo.name}", so it never matches. Remove it`;
    return { test: () => test(pseudo.name), problem: test(pseudo.name) ? undefined : never };
  }
  if (!event.includes("Tool")) return MATCH_ALL;
  return {
    problem,
    test: (fields, tools) => {
      const name = toolNameIn("dotcraft", fields, tools);
      return [name, ...(CRAFT_ALIASES.get(name) ?? [])].some((alias) => test(alias));
    },
  };
}

export const craftHooksProtocol: Protocol = {
  ...craftEventsProtocol,
  key: "dotcraft-hooks",
  family: "dotcraft-hooks",
  toolAliases: CRAFT_ALIASES,
  events: {
    SessionStart: {
      event: "SessionStart",
      grants: ["context", "text-context"],
      fires: ({ source }) => source !== "compact",
    },
    UserPromptSubmit: { event: "BeforeAgent", grants: ["deny", "context", "text-context"] },
    PrePrompt: { event: "BeforeAgent", grants: ["deny", "context", "text-context"] },
    PreToolUse: { event: "BeforeTool", grants: ["deny", "context", "text-context"] },
    PostToolUse: { event: "AfterTool", grants: ["feedback", "context", "text-context"], fires: callSucceeded },
    PostToolUseFailure: {
      event: "AfterToolFailure",
      grants: ["feedback", "context", "text-context"],
      fires: ({ is_interrupt }) => !is_interrupt,
    },
    PermissionRequest: { event: "PermissionRequest", grants: ["deny"] },
    PreCompact: { event: "PreCompress", grants: ["deny", "context", "text-context"] },
    PostCompact: { event: "PostCompress", grants: ["context", "text-context"] },
    SubagentStart: { event: "SubagentStart", grants: ["context", "text-context"] },
    SubagentStop: { event: "SubagentStop", grants: ["context", "text-context"] },
    Stop: { event: "AfterAgent", grants: [] },
    SessionEnd: { event: "SessionEnd", grants: [] },
  },
  // DotCraft's StopFailure reports a failed Stop hook, not an API error.
  otherEvents: ["StopFailure", "Interrupt"],
  syntax: { ...craftEventsProtocol.syntax, timeoutKey: "timeout", failsClosedOn: [] },
  answers: {
    ...craftEventsProtocol.answers,
    json: "first-line",
    reasonBlocks: true,
    contextWakes: true,
    wakesOnce: true,
  },
  matcher: craftMatcher,
  payload: (firing, vendorEvent, { scope, extension }) => {
    const { fields } = firing;
    return inBothSpellings({
      // On a subagent's start and stop, the session is the child's.
      session_id: firing.event.startsWith("Subagent") ? fields.agent_id : fields.session_id,
      turn_id: fields.prompt_id,
      cwd: firing.projectDir,
      hook_event_name: vendorEvent,
      source: extension ? "plugin" : scope === "project" ? "workspace" : "user",
      plugin_id: extension,
      transcript_path: fields.transcript_path || undefined,
      model: fields.model,
      permission_mode: fields.permission_mode,
      stop_hook_active: fields.stop_hook_active ?? false,
      prompt: firing.event === "BeforeAgent" ? fields.prompt : undefined,
      response: fields.prompt_response,
      last_assistant_message: fields.prompt_response,
      error: fields.error,
      ...toolFields(firing),
    });
  },
};
