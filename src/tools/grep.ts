import { stat } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { compileRegex } from "../core/safe-regex.ts";
import { findFiles, linesOf, listing, locate, skimText } from "./files.ts";
import { defineTool, ToolError, type ToolFactory } from "./tool.ts";

const MAX_LINE_CHARACTERS: number = 500;
const MAX_UNREAD_NOTES: number = 20;
const BUSY_MS: number = 20;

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

/** The indexes of the first `most` lines that pass. It pauses, so that a costly pattern cannot outlast a hook's deadline. */
async function hitsIn(
  lines: readonly string[],
  test: LineTest,
  most: number,
  signal: AbortSignal | undefined,
): Promise<number[]> {
  const hits: number[] = [];
  let since = performance.now();
  for (const [index, line] of lines.entries()) {
    if (test(line) && hits.push(index) >= most) break;
    if (performance.now() - since < BUSY_MS) continue;
    await nextTurn(undefined, { signal });
    since = performance.now();
  }
  return hits;
}

function shortened(line: string): string {
  return line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS)}…` : line;
}

/** A matching line as grep prints it, with the lines around it. */
function show(file: string, lines: readonly string[], hit: number, before: number, after: number): string {
  const first = Math.max(0, hit - before);
  return lines
    .slice(first, hit + after + 1)
    .map((line, offset) => [file, first + offset + 1, shortened(line)].join(first + offset === hit ? ":" : "-"))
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

    const most = args.names_only ? 1 : Math.min(args.max_matches_per_file ?? Infinity, limit + 1);
    const found: string[] = [];
    // A verifier takes "nothing matches" for proof, so it has to hear of what was not searched.
    const unread: string[] = [];
    for (const file of files) {
      if (found.length > limit) break;
      signal?.throwIfAborted();
      const text = await skimText(file).catch((error: unknown) => {
        unread.push(`[Not searched: ${messageOf(error)}]`);
        return "";
      });
      const lines = linesOf(text);
      const hits = await hitsIn(lines, (line) => wanted(line) && !unwanted?.(line), most, signal);
      for (const hit of hits)
        found.push(args.names_only ? file : show(file, lines, hit, args.before ?? context, args.after ?? context));
    }
    return {
      llmContent: [listing(found, limit) || "Nothing matches.", listing(unread, MAX_UNREAD_NOTES)]
        .filter(Boolean)
        .join("\n"),
      returnDisplay: `Matches: ${found.length > limit ? `over ${limit}` : found.length}`,
    };
  },
});
