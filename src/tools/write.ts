import { access, constants, mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { z } from "zod";
import { writeWhole } from "../core/write-whole.ts";
import { locate, readText } from "./files.ts";
import { inFormOf, rejoin, withLf } from "./line-ends.ts";
import { defineTool, ToolError, type ToolFactory, type ToolResult } from "./tool.ts";

// A model may edit one file twice in a step. Side by side, the second write would undo the first.
const inTurn: LimitFunction = pLimit(1);

const filePath: z.ZodString = z.string().min(1).describe("Absolute, or relative to the project.");

async function save(path: string, content: string): Promise<ToolResult> {
  const before = await stat(path).catch(() => undefined);
  if (before && !before.isFile()) throw new ToolError("not_a_file", `${path} is not a regular file.`);
  await mkdir(dirname(path), { recursive: true });
  // A rename would replace a read-only file.
  if (before) await access(path, constants.W_OK);
  writeWhole(path, content, { flush: false });
  const summary = `${before ? "Modified" : "Created"} ${path}`;
  return {
    llmContent: summary,
    returnDisplay: summary,
    changed: { file_path: path, change_type: before ? "modify" : "create" },
  };
}

export const writeTool: ToolFactory = defineTool({
  name: "write_file",
  description:
    "Creates a file, with any folders that it needs, or replaces all of its content. A file that has CRLF or a BOM keeps them.",
  readOnly: false,
  schema: z.object({ file_path: filePath, content: z.string() }),
  run: ({ file_path, content }, workspace) =>
    inTurn(async () => {
      const path = await locate(workspace, file_path);
      return save(path, inFormOf(await readText(path).catch(() => ""), content));
    }),
});

export const editTool: ToolFactory = defineTool({
  name: "replace",
  description: "Replaces exact text in a file. Unless allow_multiple is set, old_string has to occur exactly once.",
  readOnly: false,
  schema: z.object({
    file_path: filePath,
    old_string: z.string().min(1, "it is empty; use write_file to create a file"),
    new_string: z.string(),
    instruction: z.string().optional().describe("What the change is for."),
    allow_multiple: z.boolean().optional().describe("Replace every occurrence."),
  }),
  run: ({ file_path, old_string, new_string, allow_multiple }, workspace) =>
    inTurn(async () => {
      const path = await locate(workspace, file_path);
      const text = await readText(path);
      const sought = withLf(old_string);
      const pieces = withLf(text).split(sought);
      const found = pieces.length - 1;
      if (found === 0) throw new ToolError("edit_no_occurrence_found", `old_string does not occur in ${file_path}.`);
      if (found > 1 && !allow_multiple) {
        const fix = "Include more of the text around it, or set allow_multiple.";
        throw new ToolError("edit_expected_occurrence_mismatch", `old_string occurs ${found} times. ${fix}`);
      }
      return save(path, rejoin(text, pieces, sought.length, new_string));
    }),
});
