// A call to a tool that no agent has. The bridge takes it all the way through the engine, runs no hook, and denies it.
import { asObject, type JsonObject } from "../../core/json.ts";
import type { HostCall, HostName } from "../../dialects/hosts/index.ts";

const CANARY_TOOL: string = "hookrail_canary";

export function canaryPayload(host: HostName, hostEvent: string, cwd: string, token: string): JsonObject {
  return host === "dotcraft-events"
    ? { event: hostEvent, workspace: cwd, toolName: CANARY_TOOL, arguments: { token } }
    : { hook_event_name: hostEvent, cwd, tool_name: CANARY_TOOL, tool_input: { token } };
}

export function isCanary({ fields }: HostCall): boolean {
  return fields.tool_name === CANARY_TOOL;
}

export function canaryReason({ fields }: HostCall): string {
  return `hookrail caught the canary ${asObject(fields.tool_input)?.token}`;
}
