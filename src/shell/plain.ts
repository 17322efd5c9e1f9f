import { parse, type Word, type WordPart } from "unbash";

type Variables = Readonly<Record<string, string | undefined>>;

/** The shell sets these itself, whatever it inherits. */
const SHELL_VARIABLES: RegExp =
  /^(_|BASH\w*|EPOCH\w+|(OLD)?PWD|S?RANDOM|E?UID|PPID|SHLVL|SHELLOPTS|SECONDS|LINENO|IFS|OPT(IND|ERR|ARG)|PS\d|HISTCMD|GROUPS|DIRSTACK|FUNCNAME|PIPESTATUS|COMP_\w+)$/;
/** Unquoted, this is neither split nor matched against files. */
const INERT: RegExp = /^[^\s*?[\]{}()~\\]+$/;

/**
 * The program and arguments, if the line is one simple command whose words can be known without a shell.
 * Undefined in any doubt.
 */
export function plainCommand(line: string, variables: Variables): string[] | undefined {
  const { commands, errors } = parse(line);
  const [statement, ...others] = commands;
  if (!statement || statement.background || others.length > 0 || errors?.length) return undefined;
  const { command } = statement;
  if (command.type !== "Command" || command.prefix.length > 0) return undefined;
  const words = [command.name, ...command.suffix].map((word) =>
    word?.type === "Word" ? wordValue(word, variables) : undefined,
  );
  return words.every((word) => word !== undefined) ? words : undefined;
}

function wordValue(word: Word, variables: Variables): string | undefined {
  if (word.parts) return joined(word.parts, variables, false);
  if (word.text.startsWith("~/") && variables.HOME && INERT.test(word.text.slice(1))) {
    return variables.HOME + word.value.slice(1);
  }
  return isInert(word.text) ? word.value : undefined;
}

function isInert(unquoted: string): boolean {
  return INERT.test(unquoted.replace(/\\[^\n]/g, "x")) && !unquoted.includes("$");
}

function joined(parts: readonly WordPart[], variables: Variables, quoted: boolean): string | undefined {
  const values = parts.map((part) => partValue(part, variables, quoted));
  return values.includes(undefined) ? undefined : values.join("");
}

function partValue(part: WordPart, variables: Variables, quoted: boolean): string | undefined {
  switch (part.type) {
    case "Literal":
      return quoted || isInert(part.text) ? part.value : undefined;
    case "SingleQuoted":
      return part.value;
    case "DoubleQuoted":
      return joined(part.parts, variables, true);
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const name = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(part.text)?.[1];
      const value = name && Object.hasOwn(variables, name) && !SHELL_VARIABLES.test(name) ? variables[name] : undefined;
      return quoted || INERT.test(value ?? "") ? value : undefined;
    }
    default:
      return undefined;
  }
}
