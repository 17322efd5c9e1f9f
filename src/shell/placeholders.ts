// Vendors paste a directory into the command where it says $PROJECT_DIR. We leave the value in the environment and
// quote the reference instead, so that any path works and none is ever read as shell text.
import { type Command, forEachChild, parse, type SyntaxNode, type Word } from "unbash";

export interface Placeholders {
  names: readonly string[];
  inSingleQuotes: boolean;
}

interface Edit {
  pos: number;
  end: number;
  text: string;
}

const REFERENCE: RegExp = /\$\{(\w+)\}|\$(\w+)/g;
/** The forms whose meaning quotes do not change: `$X`, `${X}`, and `${X:-default}` or `${X%/}` with a simple operand. */
const QUOTABLE: RegExp = /^\$(?:(\w+)|\{(\w+)(?:(?::?[-=?]|%%?|##?)(?:[\w./$-]*|\$\([^']*\)))?\})$/;
const SHELL: RegExp = /(^|\/)(ba|da|z)?sh$/;

/** Replaces each `$NAME` and `${NAME}` of the given names. */
export function replaceReferences(text: string, names: readonly string[], by: (name: string) => string): string {
  return text.replace(REFERENCE, (reference, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? "";
    return names.includes(name) ? by(name) : reference;
  });
}

/** For a POSIX shell. */
export function quotePlaceholders(line: string, placeholders: Placeholders): string {
  if (!placeholders.names.some((name) => line.includes(name))) return line;
  let result = "";
  let done = 0;
  for (const { pos, end, text } of editsIn(parse(line), placeholders).sort((a, b) => a.pos - b.pos)) {
    result += line.slice(done, pos) + text;
    done = end;
  }
  return result + line.slice(done);
}

function editsIn(node: SyntaxNode, placeholders: Placeholders, quoted: boolean = false): Edit[] {
  const replacedBy = (text: string): Edit[] => [{ pos: node.pos, end: node.end, text }];
  if (node.type === "Script" && node.source !== undefined) return [];
  if (node.type === "SingleQuoted" && placeholders.inSingleQuotes && !quoted) {
    return replacedBy(replaceReferences(node.text, placeholders.names, (name) => `'"\${${name}}"'`));
  }
  if (!quoted && isPlaceholder(node, placeholders)) return replacedBy(`"${node.text}"`);

  const script = node.type === "Command" ? innerScript(node, placeholders) : undefined;
  const edits = script ? [script] : [];
  const inQuotes =
    node.type !== "Script" && (quoted || /^(DoubleQuoted|LocaleString|HereDoc|Arithmetic)/.test(node.type));
  forEachChild(node, (child) => {
    if (child.pos !== script?.pos) edits.push(...editsIn(child, placeholders, inQuotes));
  });
  return edits;
}

function isPlaceholder(node: SyntaxNode, { names }: Placeholders): node is SyntaxNode & { text: string } {
  if (node.type !== "SimpleExpansion" && node.type !== "ParameterExpansion") return false;
  const [, bare, braced] = QUOTABLE.exec(node.text) ?? [];
  return names.includes(bare ?? braced ?? "");
}

/** The argument of `sh -c`, `eval` or `trap` is parsed again, so its placeholders are left for that parse to expand. */
function innerScript(command: Command, placeholders: Placeholders): Edit | undefined {
  const words = [command.name, ...command.args].filter((word): word is Word => word?.type === "Word");
  const start = words.findIndex((word, at) => SHELL.test(word.value) || (at === 0 && /^(eval|trap)$/.test(word.value)));
  const runner = words[start];
  if (!runner) return undefined;
  const isShell = SHELL.test(runner.value);
  const before = isShell ? words.findIndex((word, at) => at > start && /^-[a-z]*c[a-z]*$/.test(word.value)) : start;
  const script = before < 0 ? undefined : words[before + 1];
  if (!script || !placeholders.names.some((name) => script.value.includes(name))) return undefined;

  const parts = (script.parts ?? []).flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]));
  const expanded = parts.filter((part) => part.type !== "Literal" && part.type !== "SingleQuoted");
  // Behind a wrapper, such as `env -i` or `ssh`, the inner shell may not have the variables.
  if (expanded.some((part) => start > 0 || !isPlaceholder(part, placeholders))) return undefined;
  const inSingleQuotes = placeholders.inSingleQuotes || expanded.length > 0;
  const inner = quotePlaceholders(script.value, { ...placeholders, inSingleQuotes });
  return { pos: script.pos, end: script.end, text: `'${inner.replaceAll("'", "'\\''")}'` };
}

/** The placeholders become PowerShell variables, whose values PowerShell never splits or parses. */
export function powerShellPlaceholders(line: string, { names, inSingleQuotes }: Placeholders): string {
  const used = names.filter((name) => line.includes(name));
  const definitions = used.map((name) => `$${name} = $env:${name}; `).join("");
  if (!inSingleQuotes) return definitions + line;
  const expandable = line.replace(/`.|"(?:`.|[^"`])*"|'((?:''|[^'])*)'/gs, (token, inside?: string) => {
    if (inside === undefined || replaceReferences(inside, used, () => "") === inside) return token;
    const escaped = inside.replaceAll("''", "'").replace(/\$\{\w+\}|\$\w+|[$`"“”„]/g, (piece) => {
      const reference = replaceReferences(piece, used, (name) => `\${env:${name}}`);
      return reference === piece ? `\`${piece}` : reference;
    });
    return `"${escaped}"`;
  });
  return definitions + expandable;
}

/** A Windows path holds no double quote, so inside a pair of them it is inert. */
export function cmdPlaceholders(line: string, { names }: Placeholders): string {
  return line
    .split('"')
    .map((piece, at) => replaceReferences(piece, names, (name) => (at % 2 === 1 ? `%${name}%` : `"%${name}%"`)))
    .join('"');
}
