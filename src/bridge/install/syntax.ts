// We read more kinds of JSON than the hosts do. A host that cannot parse its settings never sees the bridge in them.
import { type ParseError, parseTree } from "jsonc-parser";
import type { HostName } from "../../dialects/hosts/index.ts";
import type { JsoncFile } from "./jsonc-edit.ts";

type Liberty = "a byte order mark" | "a comment" | "a trailing comma";

const UNREADABLE: Readonly<Partial<Record<HostName, readonly Liberty[]>>> = {
  claude: ["a comment", "a trailing comma"],
  gemini: ["a byte order mark", "a trailing comma"],
  qwen: ["a trailing comma"],
};

function offsetOf(liberty: Liberty, text: string): number | undefined {
  if (liberty === "a byte order mark") return text.startsWith("\uFEFF") ? 0 : undefined;
  const errors: ParseError[] = [];
  const isComment = liberty === "a comment";
  parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: isComment, allowTrailingComma: isComment });
  return errors[0]?.offset;
}

/** What in the file keeps the host from loading it, if anything does. */
export function syntaxProblem(host: HostName, settings: JsoncFile): string | undefined {
  for (const liberty of UNREADABLE[host] ?? []) {
    const offset = offsetOf(liberty, settings.text);
    if (offset !== undefined)
      return `${settings.file} has ${liberty} (line ${settings.positionOf(offset).line}), which it cannot read`;
  }
  return undefined;
}
