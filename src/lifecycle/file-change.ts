import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { EventFields } from "../core/events.ts";
import { asText } from "../core/json.ts";
import type { ToolView } from "../core/tool-names.ts";
import type { Turn } from "./turn.ts";

/** The file that a call in Gemini's names writes or edits, as the call spells it. */
export function fileWrittenBy({ kind, args }: ToolView): string | undefined {
  const writes = kind === "write" || kind === "edit" || kind === "notebook";
  return writes ? (asText(args.file_path) ?? asText(args.notebook_path) ?? asText(args.path)) : undefined;
}

/** The FileChanged event that follows if this call succeeds. Ask before it runs, while a new file is still missing. */
export function expectFileChange(
  turn: Turn,
  fields: EventFields<"BeforeTool">,
): EventFields<"FileChanged"> | undefined {
  if (!turn.listens("FileChanged")) return undefined;
  const { session, cwd } = turn.channel;
  const { tool_name, tool_input, mcp_context } = fields;
  const file = fileWrittenBy(
    session.hooks.tools.view("gemini", { name: tool_name, args: tool_input }, { mcp: mcp_context }),
  );
  if (file === undefined) return undefined;
  const file_path = resolve(cwd, file);
  return { file_path, change_type: existsSync(file_path) ? "modify" : "create", tool_name };
}
