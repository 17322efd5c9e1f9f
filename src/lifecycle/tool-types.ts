import type { McpContext } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import type { ToolCall } from "../core/verdict.ts";
import type { Permission } from "./host.ts";

export interface ToolName {
  name: string;
  /** For a tool of an MCP server. Hooks receive it as `mcp_context`. */
  mcp?: McpContext;
}

export interface HostTool {
  /** A throw, or a result with an `error` or `isError` key, is a failed call. */
  run(args: JsonObject, signal: AbortSignal | undefined): unknown;
  /** Sees the arguments as hooks have left them. Returns those to run with, or throws what is wrong. */
  validate?(args: JsonObject): JsonObject | Promise<JsonObject>;
  /** Beside the lifecycle's own `policy`. The stricter of the two counts. */
  policy?(args: JsonObject): Permission | Promise<Permission>;
  mcp?: McpContext;
}

/** The host's tools, by its own names. */
export type Toolbox = Readonly<Record<string, HostTool>>;

export interface ToolRequest extends ToolCall {
  /** The model's id for the call. */
  id?: string;
  /** A person has approved the call already. That holds for these arguments only. */
  approved?: boolean;
}

export interface ToolOutcome {
  /** The call that gave the result: with its final arguments, or the last of a chain of tail calls. */
  call: ToolRequest & ToolName;
  /** `cancelled`: it did not run. */
  status: "success" | "error" | "cancelled";
  /** What the tool returned, as hooks have left it. Absent if it threw or did not run, or if a hook withheld it. */
  output?: unknown;
  /** In place of `output`: what the model is told. */
  error?: string;
  /** What hooks add to this result. */
  context: string[];
}
