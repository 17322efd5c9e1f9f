import { load } from "js-yaml";
import { FRONTMATTER, TOP_LEVEL_ENTRY } from "../config/frontmatter.ts";
import { readTextFile } from "../config/text-file.ts";
import { UsageError } from "../core/errors.ts";
import { asObject, type JsonObject } from "../core/json.ts";

export function readText(file: string): string {
  const text = readTextFile(file);
  if (typeof text === "string") return text.replaceAll("\r\n", "\n");
  throw new UsageError(`${file} cannot be read. ${text?.message ?? "There is no such file."}`);
}

/** Hand-written frontmatter often is not valid YAML, as in `description: Use when: x`. Such a value is plain text. */
function readEntry(entry: string): JsonObject | undefined {
  try {
    return asObject(load(entry));
  } catch {
    const [key = "", value = ""] = entry.split(/:(.*)/s);
    return { [key]: value.trim() };
  }
}

export function readMarkdown(file: string): { fields: JsonObject; body: string } {
  const text = readText(file);
  const [head = "", yaml = ""] = FRONTMATTER.exec(text) ?? [];
  const entries = (yaml.match(TOP_LEVEL_ENTRY) ?? []).flatMap((entry) => Object.entries(readEntry(entry) ?? {}));
  return { fields: Object.fromEntries(entries), body: text.slice(head.length).trim() };
}
