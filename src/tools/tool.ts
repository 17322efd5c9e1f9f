import { z } from "zod";
import { codeOf, messageOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { Environment } from "../core/places.ts";
import { excerpt } from "../core/text.ts";

/** The most that one result may hold, so that no tool fills a model's context. */
export const MAX_RESULT_CHARACTERS: number = 60_000;

export interface ToolResult {
  /** For the model. */
  llmContent: string;
  /** For the user. */
  returnDisplay: string;
  error?: { message: string; type: string };
  /** From a write or an edit. The path is absolute. */
  changed?: { file_path: string; change_type: "create" | "modify" };
}

export interface Workspace {
  /** Where relative paths start. */
  projectDir: string;
  /** Whether paths that lead out of `projectDir` are refused. */
  confined: boolean;
  /** What shell commands inherit. */
  env: Environment;
}

export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
  readOnly: boolean;
  /** What is wrong with these arguments, if anything. */
  validate(args: unknown): string | undefined;
  /** Validates too. Never rejects: a failure is a result with `error`. */
  run(args: unknown, options?: { signal?: AbortSignal | undefined }): Promise<ToolResult>;
}

/** A failure that the model can act on. */
export class ToolError extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

interface Definition<Args> {
  name: string;
  description: string;
  readOnly: boolean;
  schema: z.ZodType<Args>;
  run(args: Args, workspace: Workspace, signal: AbortSignal | undefined): Promise<ToolResult>;
}

export type ToolFactory = (workspace: Workspace) => Tool;

/** Keeps both ends of a long text: errors tend to come last. */
export function bounded(text: string): string {
  const half = MAX_RESULT_CHARACTERS / 2 - 50;
  const cut =
    text.length <= MAX_RESULT_CHARACTERS
      ? text
      : `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`;
  // The round trip replaces half of a surrogate pair, which model APIs refuse.
  return Buffer.from(cut).toString();
}

function failure(type: string, text: string): ToolResult {
  const message = bounded(text);
  return { llmContent: message, returnDisplay: excerpt(message), error: { message, type } };
}

function describeIssues(name: string, { issues }: z.ZodError): string {
  const each = issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return `Invalid arguments for ${name}. ${each.join("; ")}`;
}

export function defineTool<Args>({ name, description, readOnly, schema, run }: Definition<Args>): ToolFactory {
  return (workspace) => {
    const { $schema: _draft, ...parameters } = z.toJSONSchema(schema, { target: "draft-7", io: "input" });
    return {
      name,
      description,
      parameters,
      readOnly,
      validate(args) {
        const { error } = schema.safeParse(args);
        return error && describeIssues(name, error);
      },
      async run(args, { signal } = {}) {
        const parsed = schema.safeParse(args);
        if (!parsed.success) return failure("invalid_tool_params", describeIssues(name, parsed.error));
        try {
          signal?.throwIfAborted();
          const result = await run(parsed.data, workspace, signal);
          return { ...result, llmContent: bounded(result.llmContent) };
        } catch (error) {
          if (error instanceof ToolError) return failure(error.type, error.message);
          return failure(codeOf(error) === "ENOENT" ? "file_not_found" : "execution_failed", messageOf(error));
        }
      },
    };
  };
}
