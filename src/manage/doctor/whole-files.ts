// What keeps every hook of a file from running.
import { createScanner } from "jsonc-parser";
import { positionsIn, readTextFile } from "../../config/text-file.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { groupBy } from "../../core/group-by.ts";
import { DIALECTS } from "../../dialects/index.ts";
import type { HookInfo } from "../../engine/api.ts";

function switchedOff(hooks: readonly HookInfo[]): Diagnostic[] {
  const waiting = hooks.find(({ status, why }) => status === "disabled" && why?.includes('"hooks.enabled"'));
  if (!waiting) return [];
  const { file, line, column } = waiting.entry;
  const message = `The hooks in this file never run, as ${DIALECTS[waiting.dialect].title}'s hooks are not enabled. Add "enabled": true inside "hooks".`;
  return [{ severity: "warning", code: "not-enabled", message, file, line, column }];
}

/** The offset of the first comment or trailing comma. */
function firstLeniency(text: string): number | undefined {
  const scanner = createScanner(text);
  let comma: number | undefined;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const first = text.charAt(offset);
    if (first === "/") return offset;
    if (comma !== undefined && "]}".includes(first)) return comma;
    if (first.trim() !== "") comma = first === "," ? offset : undefined;
  }
  return undefined;
}

function notStrictJson([first]: readonly HookInfo[]): Diagnostic[] {
  if (first?.dialect !== "claude" || first.entry.owner) return [];
  const { file } = first.entry;
  const text = readTextFile(file);
  if (typeof text !== "string") return [];
  const offset = firstLeniency(text);
  const message =
    "Claude Code itself reads strict JSON, and would not load this file. Remove its comments and trailing commas.";
  return offset === undefined
    ? []
    : [{ severity: "warning", code: "not-strict-json", message, ...positionsIn(file, text)(offset) }];
}

export function examineFiles(hooks: readonly HookInfo[]): Diagnostic[] {
  const byFile = groupBy(hooks, ({ entry }) => entry.file);
  return [...byFile.values()].flatMap((inFile) => [...switchedOff(inFile), ...notStrictJson(inFile)]);
}
