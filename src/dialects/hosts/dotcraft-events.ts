// DotCraft's `Hooks.Events` format, in which an exit code is all that a hook can say.
import { type JsonObject, withoutUndefined } from "../../core/json.ts";
import { becomes } from "./firings.ts";
import type { Host, HostReply, Ruling } from "./host.ts";

const taskOf = (fields: JsonObject): JsonObject => ({
  task_id: fields.taskId ?? fields.task_id ?? "",
  title: fields.title ?? "",
});

export const dotcraftEvents: Host = {
  title: "DotCraft (Hooks.Events)",
  dialect: "dotcraft",
  open: ({ event, workspace, sessionId, toolName, arguments: args, ...rest }: JsonObject) => ({
    hostEvent: event,
    fields: withoutUndefined({
      ...rest,
      cwd: workspace,
      session_id: sessionId,
      ...(toolName !== undefined && { tool_name: toolName, tool_input: args ?? {} }),
    }),
  }),
  events: {
    BeforeTurn: {
      ...becomes("BeforeAgent", ({ prompt }) => ({ prompt: prompt ?? "" })),
      obeys: ["deny"],
      caveat: "its documented payload has no prompt",
    },
    AfterTurn: {
      ...becomes("AfterAgent", ({ summary }) => ({ prompt_response: summary ?? "", summary: undefined })),
      obeys: [],
    },
    BeforeToolCall: { fires: ["BeforeTool"], obeys: ["deny"] },
    AfterToolCall: {
      ...becomes("AfterTool", ({ result }) => ({ tool_response: result ?? "", result: undefined })),
      obeys: [],
      caveat: "its documented payload has no result",
    },
    BeforeAutomationTask: { ...becomes("BeforeAutomationTask", taskOf), obeys: ["deny"] },
    AfterAutomationTask: {
      ...becomes("AfterAutomationTask", (fields) => ({ ...taskOf(fields), status: fields.status ?? "" })),
      obeys: [],
    },
  },
  reply({ decision, reason, messages }: Ruling): HostReply {
    const stdout = messages.map((message) => `${message}\n`).join("");
    return decision === "deny" ? { stdout, stderr: reason, code: 2 } : { stdout, stderr: "", code: 0 };
  },
};
