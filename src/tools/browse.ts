import { readdir } from "node:fs/promises";
import picomatch from "picomatch";
import { z } from "zod";
import { findFiles, listing, locateFolder } from "./files.ts";
import { defineTool, type ToolFactory } from "./tool.ts";

const MAX_ENTRIES: number = 500;

export const listTool: ToolFactory = defineTool({
  name: "list_directory",
  description: "Lists what is directly in a folder. The names of folders end in a slash.",
  readOnly: true,
  schema: z.object({
    dir_path: z.string().optional().describe("Default: the project."),
    ignore: z.array(z.string().min(1)).optional().describe("Glob patterns of names to leave out."),
  }),
  async run({ dir_path, ignore = [] }, workspace) {
    const ignored = picomatch(ignore, { dot: true });
    const entries = await readdir(await locateFolder(workspace, dir_path), { withFileTypes: true });
    const names = entries
      .filter(({ name }) => !ignored(name))
      .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
      .sort();
    return {
      llmContent: listing(names, MAX_ENTRIES) || "The folder is empty.",
      returnDisplay: `Entries: ${names.length}`,
    };
  },
});

export const globTool: ToolFactory = defineTool({
  name: "glob",
  description: "Finds files by a pattern such as src/**/*.ts. Skips .git, node_modules and symbolic links.",
  readOnly: true,
  schema: z.object({
    pattern: z.string().min(1),
    dir_path: z.string().optional().describe("Where to search. Default: the project."),
    case_sensitive: z.boolean().optional(),
  }),
  async run({ pattern, dir_path, case_sensitive }, workspace, signal) {
    const folder = await locateFolder(workspace, dir_path);
    const files = await findFiles(folder, pattern, { ignoreCase: !case_sensitive, signal });
    return { llmContent: listing(files, MAX_ENTRIES) || "No file matches.", returnDisplay: `Files: ${files.length}` };
  },
});
