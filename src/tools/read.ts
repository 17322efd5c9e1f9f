import { z } from "zod";
import { linesOf, locate, readText } from "./files.ts";
import { defineTool, MAX_RESULT_CHARACTERS, ToolError, type ToolFactory } from "./tool.ts";

const MAX_LINES: number = 2000;
const ROOM_FOR_NOTE: number = 200;

/** As many lines from the start as fit in one result, and at least one. */
function thatFit(lines: readonly string[]): readonly string[] {
  let size = ROOM_FOR_NOTE;
  const firstLeftOut = lines.findIndex((line) => {
    size += line.length + 1;
    return size > MAX_RESULT_CHARACTERS;
  });
  return firstLeftOut < 0 ? lines : lines.slice(0, Math.max(1, firstLeftOut));
}

export const readTool: ToolFactory = defineTool({
  name: "read_file",
  description: `Reads a text file, ${MAX_LINES} lines at a time at most.`,
  readOnly: true,
  schema: z
    .object({
      file_path: z.string().min(1).describe("Absolute, or relative to the project."),
      start_line: z.int().min(1).optional().describe("The first line to read, counting from 1."),
      end_line: z.int().min(1).optional().describe("The last line to read."),
    })
    .refine(({ start_line = 1, end_line = Infinity }) => start_line <= end_line, "end_line is before start_line"),
  async run({ file_path, start_line = 1, end_line = Infinity }, workspace) {
    const lines = linesOf(await readText(await locate(workspace, file_path)));
    if (start_line > Math.max(1, lines.length))
      throw new ToolError("invalid_tool_params", `${file_path} has only ${lines.length} lines.`);
    const shown = thatFit(lines.slice(start_line - 1, Math.min(end_line, start_line - 1 + MAX_LINES)));
    const range = `lines ${start_line}-${start_line - 1 + shown.length} of ${lines.length}`;
    const note = shown.length < lines.length ? `[Showing ${range}.]\n` : "";
    return { llmContent: note + shown.join("\n"), returnDisplay: `Read ${file_path}${note && `, ${range}`}` };
  },
});
