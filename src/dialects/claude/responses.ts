// Claude Code sends each built-in tool's result in a shape of its own.
import { asObject, isObject, type JsonObject } from "../../core/json.ts";
import type { ToolView } from "../../core/tool-names.ts";
import { responseText } from "../../core/tool-response.ts";
import type { ToolKind } from "../../core/tool-table.ts";

interface Result {
  text: string;
  args: JsonObject;
  /** Gemini CLI's and Qwen Code's `returnDisplay`. */
  display: unknown;
}

// Gemini CLI and Qwen Code wrap a command's output in labelled lines, and show the bare output.
const WRAPPED_OUTPUT: RegExp = /^(<untrusted_context>\n)?(Command|Output): /;
const HUNK: RegExp = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n?/;

function structuredPatch(display: unknown): JsonObject[] {
  const diff = asObject(display)?.fileDiff;
  return (typeof diff === "string" ? diff.split(/^(?=@@ )/m) : []).flatMap((hunk) => {
    const [header, oldStart, oldLines = 1, newStart, newLines = 1] = HUNK.exec(hunk) ?? [];
    if (header === undefined) return [];
    const lines = hunk.slice(header.length).replace(/\n$/, "").split("\n");
    return {
      oldStart: Number(oldStart),
      oldLines: Number(oldLines),
      newStart: Number(newStart),
      newLines: Number(newLines),
      lines,
    };
  });
}

/** `marker` is a key that only Claude's own shape has. */
const SHAPES: Partial<Record<ToolKind, { marker: string; build(result: Result): JsonObject }>> = {
  shell: {
    marker: "stdout",
    build: ({ text, display }) => ({
      stdout:
        typeof display === "string" && WRAPPED_OUTPUT.test(text) && text.includes(display || "(empty)")
          ? display
          : text,
      stderr: "",
      interrupted: false,
      isImage: false,
      noOutputExpected: false,
    }),
  },
  read: {
    marker: "file",
    build: ({ text, args }) => {
      const numLines = text.split("\n").length;
      const startLine = typeof args.offset === "number" ? args.offset : 1;
      return {
        type: "text",
        file: { filePath: args.file_path, content: text, numLines, startLine, totalLines: startLine + numLines - 1 },
      };
    },
  },
  write: {
    marker: "filePath",
    build: ({ args, display }) => {
      const originalFile = asObject(display)?.originalContent || null;
      const patch = originalFile ? structuredPatch(display) : [];
      return {
        type: originalFile ? "update" : "create",
        filePath: args.file_path,
        content: args.content,
        structuredPatch: patch,
        originalFile,
        userModified: false,
      };
    },
  },
  edit: {
    marker: "filePath",
    build: ({ args, display }) => ({
      filePath: args.file_path,
      oldString: args.old_string,
      newString: args.new_string,
      originalFile: asObject(display)?.originalContent ?? "",
      structuredPatch: structuredPatch(display),
      userModified: false,
      replaceAll: args.replace_all ?? false,
    }),
  },
  task: {
    marker: "content",
    build: ({ text, args }) => ({
      status: "completed",
      prompt: args.prompt,
      agentType: args.subagent_type,
      content: [{ type: "text", text }],
    }),
  },
};

export function claudeResponse(call: ToolView, response: unknown): unknown {
  const shape = call.kind && SHAPES[call.kind];
  if (!shape)
    return call.mcp && isObject(response) && "llmContent" in response
      ? [{ type: "text", text: responseText(response) }]
      : response;
  if (isObject(response) && shape.marker in response)
    return shape.marker === "stdout" && !("stderr" in response)
      ? { stderr: "", interrupted: false, ...response }
      : response;
  return shape.build({ text: responseText(response), args: call.args, display: asObject(response)?.returnDisplay });
}
