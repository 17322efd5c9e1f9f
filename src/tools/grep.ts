import { stat } from "node:fs/promises";
import { z } from "zod";
import { compileRegex } from "../core/safe-regex.ts";
import { findFiles, linesOf, listing, locate, readText } from "./files.ts";
import { defineTool, ToolError, type ToolFactory } from "./tool.ts";

const MAX_LINE_CHARACTERS: number = 500;

type LineTest = (line: string) => boolean;

function compile(pattern: string, ignoreCase: boolean): LineTest {
  const test = compileRegex(pattern, { ignoreCase });
  if (!test) throw new ToolError("invalid_tool_params", `${pattern} is not a valid regular expression.`);
  return test;
}

function containing(text: string, ignoreCase: boolean): LineTest {
  const folded = text.toLowerCase();
  return ignoreCase ? (line) => line.toLowerCase().includes(folded) : (line) => line.includes(text);
}

/** A matching line as grep prints it, with the lines around it. */
function show(file: string, lines: readonly string[], hit: number, before: number, after: number): string {
  const first = Math.max(0, hit - before);
  return lines
    .slice(first, hit + after + 1)
    .map((line, offset) =>
      [file, first + offset + 1, line.slice(0, MAX_LINE_CHARACTERS)].join(first + offset === hit ? ":" : "-"),
    )
    .join("\n");
}

const lineCount: z.ZodOptional<z.ZodInt> = z.int().min(0).max(100).optional();

export const grepTool: ToolFactory = defineTool({
  name: "grep_search",
  description: "Finds lines that match a regular expression. Skips .git, node_modules, links and binary files.",
  readOnly: true,
  schema: z.object({
    pattern: z.string().min(1),
    dir_path: z.string().optional().describe("The folder or file to search. Default: the project."),
    include_pattern: z.string().min(1).optional().describe("A glob for the files, such as *.ts or src/**."),
    exclude_pattern: z.string().min(1).optional().describe("A regular expression for lines to leave out."),
    names_only: z.boolean().optional().describe("List only the files."),
    case_sensitive: z.boolean().optional(),
    fixed_strings: z.boolean().optional().describe("The pattern is plain text."),
    context: lineCount.describe("Lines to show around each match."),
    before: lineCount,
    after: lineCount,
    max_matches_per_file: z.int().min(1).optional(),
    total_max_matches: z.int().min(1).max(1000).optional().describe("Default: 100."),
  }),
  async run(args, workspace, signal) {
    const { include_pattern: include = "*", context = 0, total_max_matches: limit = 100 } = args;
    const ignoreCase = !args.case_sensitive;
    const wanted = (args.fixed_strings ? containing : compile)(args.pattern, ignoreCase);
    const unwanted = args.exclude_pattern === undefined ? undefined : compile(args.exclude_pattern, ignoreCase);
    const start = await locate(workspace, args.dir_path ?? ".");
    const files = (await stat(start)).isDirectory()
      ? await findFiles(start, include.includes("/") ? include : `**/${include}`, { ignoreCase: true, signal })
      : [start];

    const found: string[] = [];
    for (const file of files) {
      if (found.length > limit) break;
      signal?.throwIfAborted();
      const lines = linesOf(await (file === start ? readText(file) : readText(file).catch(() => "")));
      const hits = lines
        .flatMap((line, index) => (wanted(line) && !unwanted?.(line) ? index : []))
        .slice(0, args.names_only ? 1 : Math.min(args.max_matches_per_file ?? Infinity, limit + 1));
      for (const hit of hits)
        found.push(args.names_only ? file : show(file, lines, hit, args.before ?? context, args.after ?? context));
    }
    return {
      llmContent: listing(found, limit) || "Nothing matches.",
      returnDisplay: `Matches: ${found.length > limit ? `over ${limit}` : found.length}`,
    };
  },
});
