import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type { Located } from "../core/document.ts";
import { excerpt } from "../core/text.ts";
import { UnreadableFile } from "./text-file.ts";
import { TreeBuilder } from "./tree-builder.ts";

const PROBLEMS: Readonly<Record<string, string>> = {
  PropertyNameExpected: "Expected a key in double quotes",
  ValueExpected: "Expected a value",
  ColonExpected: "Expected a colon",
  CommaExpected: "Expected a comma",
  CloseBraceExpected: "Expected a closing }",
  CloseBracketExpected: "Expected a closing ]",
  EndOfFileExpected: "Expected the end of the file",
  UnexpectedEndOfComment: "A comment is not closed",
  UnexpectedEndOfString: "A string is not closed on its line",
  InvalidEscapeCharacter: "A string has an unknown escape. Write a backslash as \\\\",
  InvalidCharacter: "A string holds a tab or another control character. Escape it",
};

function describe(code: ParseErrorCode, found: string): string {
  const known = PROBLEMS[printParseErrorCode(code)];
  if (known) return `${known}.`;
  const first = found.codePointAt(0) ?? 0;
  const hint =
    first > 0x7e
      ? ` (U+${first.toString(16).toUpperCase().padStart(4, "0")}). Use plain ASCII quotes, commas, colons and spaces`
      : ". Strings and keys need double quotes";
  return `Unexpected "${excerpt(found, 30)}"${hint}.`;
}

/** JSON with comments and trailing commas. Undefined if there is nothing but space and comments. Throws UnreadableFile. */
export function parseJsonc(text: string): Located | undefined {
  const tree = new TreeBuilder();
  visit(
    text,
    {
      onObjectBegin: (offset) => void tree.begin("object", offset),
      onArrayBegin: (offset) => void tree.begin("list", offset),
      onObjectEnd: () => tree.end(),
      onArrayEnd: () => tree.end(),
      onObjectProperty: (key, offset) => tree.key(key, offset),
      onLiteralValue: (value: unknown, offset) => tree.add({ value, offset }),
      onError: (code, offset, length) => {
        throw new UnreadableFile(describe(code, text.slice(offset, offset + length)), offset);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return tree.root;
}
