// The built-in agent tools. They have Gemini CLI's names and arguments, and depend on no agent framework.
import type { Environment } from "../core/places.ts";
import { globTool, listTool } from "./browse.ts";
import { grepTool } from "./grep.ts";
import { readTool } from "./read.ts";
import { shellTool } from "./shell.ts";
import type { Tool, ToolFactory } from "./tool.ts";
import { editTool, writeTool } from "./write.ts";

export type { Tool, ToolResult } from "./tool.ts";

const READERS: readonly ToolFactory[] = [readTool, globTool, grepTool, listTool];

/** Every tool. They reach whatever the user can: asking first is the host's job. */
export function builtInTools({ projectDir, env }: { projectDir: string; env: Environment }): Tool[] {
  return [shellTool, writeTool, editTool, ...READERS].map((create) => create({ projectDir, env, confined: false }));
}

/** The tools that change nothing, confined to the project. */
export function readOnlyTools(projectDir: string): Tool[] {
  return READERS.map((create) => create({ projectDir, env: {}, confined: true }));
}
