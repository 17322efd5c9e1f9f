import type { McpContext } from "./events.ts";
import type { Vocabulary } from "./tool-table.ts";

/** The server and tool behind a call, if it is to an MCP tool. */
export function mcpToolOf(name: string, context: McpContext | undefined): McpContext | undefined {
  if (typeof context?.server_name === "string" && typeof context.tool_name === "string") return context;
  if (!name.startsWith("mcp_")) return undefined;
  // Gemini's single underscores are ambiguous; without a context, the server's name is taken to hold none.
  const separator = name.startsWith("mcp__") ? "__" : "_";
  const [, server_name, ...rest] = name.split(separator);
  return server_name && rest.length > 0 ? { server_name, tool_name: rest.join(separator) } : undefined;
}

/** `given` is the host's name for the tool, which is kept if it is already in this vocabulary's form. */
export function mcpName(vocabulary: Vocabulary, { server_name, tool_name }: McpContext, given: string): string {
  const doubled = given.startsWith("mcp__");
  if (vocabulary !== "gemini") return doubled ? given : `mcp__${server_name}__${tool_name}`.replace(/[^\w-]/g, "_");
  const name = `mcp_${server_name}_${tool_name}`.replace(/[^\w.:-]/g, "_");
  return name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}
