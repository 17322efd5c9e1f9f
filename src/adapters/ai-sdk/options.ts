import type { McpContext } from "../../core/events.ts";
import type { Agent, LifecycleOptions } from "../../lifecycle/index.ts";
import type { Amendments } from "./amendments.ts";
import type { Message, Sdk } from "./sdk.ts";

export interface McpServer {
  /** As `client.tools()` returned them. */
  tools: Readonly<Record<string, object>>;
  /** How it is reached (`command`, `args`, `url`, ...). Hooks receive this too, so leave credentials out. */
  [connection: string]: unknown;
}

export interface AdapterOptions extends LifecycleOptions {
  /** The MCP servers behind the tools, by name. */
  mcp?: Readonly<Record<string, McpServer>>;
  /** Tools that the provider runs, to be offered although no BeforeTool hook can stop them. */
  unguarded?: readonly string[];
  /** The model for a name that a BeforeModel hook asks for. */
  models?(name: string): unknown;
  /** Take the calls of one reply one after another, each from BeforeTool to its result. Default: all at once. */
  sequential?: boolean;
  /** Each message as the model will see it, before any hook that may look for it in a transcript. */
  onMessage?(message: Message): void;
}

/** What all the calls of one agent share. */
export interface Setup {
  sdk: Sdk;
  agent: Agent;
  options: AdapterOptions;
  amendments: Amendments;
  mcpOf(name: string, tool: { execute?: unknown; metadata?: { clientName?: unknown } }): McpContext | undefined;
}

/** A host may rename or copy a server's tools, so they are known by their `execute`. */
export function mcpLookup(servers: AdapterOptions["mcp"] = {}): Setup["mcpOf"] {
  const known = new Map<unknown, McpContext>();
  for (const [server_name, { tools, ...connection }] of Object.entries(servers)) {
    for (const [tool_name, tool] of Object.entries(tools)) {
      if ("execute" in tool && tool.execute) known.set(tool.execute, { ...connection, server_name, tool_name });
    }
  }
  return (tool_name, { execute, metadata }) => {
    const client = metadata?.clientName;
    return known.get(execute) ?? (typeof client === "string" ? { server_name: client, tool_name } : undefined);
  };
}
