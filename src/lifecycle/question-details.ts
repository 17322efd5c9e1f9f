import { basename } from "node:path";
import type { EventFields } from "../core/events.ts";
import { asText, type JsonObject } from "../core/json.ts";
import type { ToolNames } from "../core/tool-names.ts";

/** The `details` of a ToolPermission notification, in the shapes that Codely and Gemini CLI define. */
export function detailsOf(
  tools: ToolNames,
  { tool_name, tool_input, mcp_context }: EventFields<"BeforeTool">,
): JsonObject {
  const { kind, args, mcp } = tools.view("gemini", { name: tool_name, args: tool_input }, { mcp: mcp_context });
  const title = `Allow ${tool_name}?`;
  const [command, filePath] = [asText(args.command), asText(args.file_path)];
  if (mcp)
    return { type: "mcp", title, serverName: mcp.server_name, toolName: mcp.tool_name, toolDisplayName: tool_name };
  if (kind === "shell" && command)
    return { type: "exec", title, command, rootCommand: command.trim().split(/\s/, 1)[0] };
  if ((kind === "write" || kind === "edit") && filePath)
    return { type: "edit", title, fileName: basename(filePath), filePath };
  return { type: "info", title, prompt: JSON.stringify(tool_input) };
}
