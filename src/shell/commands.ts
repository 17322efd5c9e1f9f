// Finds every command that a line would run, without running any.
import { type Command, type For, forEachChild, type Pipeline, type SyntaxNode } from "unbash";
import { isAmong, readArguments } from "./options.ts";
import {
  type CommandLine,
  dirAfter,
  mayDescend,
  parseWithin,
  type Reading,
  type Shell,
  spend,
  subshell,
} from "./reading.ts";
import { assign, redirectsOf, type SimpleCommand, wordsOf, writtenText } from "./simple-command.ts";
import { expandToWords, plainWord, programName, type Variables, variable } from "./words.ts";
import { readsCommands, type Wrapped, wrappedBy } from "./wrappers.ts";

const MAX_FEEDERS: number = 32;

function enter(
  { words, open, line, parameters = [], settings = [], dir }: Wrapped,
  outer: SimpleCommand,
  shell: Shell,
): void {
  const inner = subshell(shell, { depth: shell.depth + 1, dir: dir ? dirAfter(shell, dir) : shell.dir });
  if (!mayDescend(shell, line?.text.length ?? 0)) return;
  for (const [index, word] of parameters.entries()) inner.assigned.set(String(index), word);
  for (const word of settings) {
    const at = word.text.indexOf("=");
    inner.assigned.set(word.text.slice(0, at), { ...word, text: word.text.slice(at + 1) });
  }
  if (words)
    record(
      { words, open: open ?? outer.open, wrapper: outer.program, redirects: outer.redirects, fedBy: outer.fedBy },
      inner,
    );
  if (!line) return;
  shell.reading.doubt ||= !line.known;
  visit(parseWithin(line.text, shell.reading), inner);
  if (outer.program === "eval") shell.dir = inner.dir;
}

function record(found: Omit<SimpleCommand, "program" | "dir" | "assigned">, shell: Shell): void {
  const [name, ...args] = found.words;
  const program = programName(name?.text ?? "");
  const command = { ...found, program, dir: shell.dir, assigned: subshell(shell).assigned };
  shell.reading.commands.push(command);
  shell.reading.doubt ||= name !== undefined && (!name.known || name.glob);
  if (
    !spend(
      shell.reading,
      found.words.reduce((sum, { text }) => sum + text.length, 1),
    )
  )
    return;
  if (isAmong(program, "cd pushd"))
    shell.dir = dirAfter(shell, readArguments(args).operands[0] ?? variable("HOME", shell));
  if (program === "popd") shell.dir = "";
  for (const wrapped of wrappedBy(program, args)) enter(wrapped, command, shell);
  if (!readsCommands(program, args)) return;
  const text = found.redirects.findLast(({ operator }) => operator.startsWith("<<"));
  if (text) enter({ line: text.target }, command, shell);
  else shell.reading.doubt = true;
}

/** Visits, and returns the last few commands that this found. */
function collect(shell: Shell, act: () => void): SimpleCommand[] {
  const { commands } = shell.reading;
  const start = commands.length;
  act();
  return commands.slice(Math.max(start, commands.length - MAX_FEEDERS));
}

function visitCommand(node: Command, shell: Shell): void {
  const substituted = collect(shell, () => forEachChild(node, (child) => visit(child, shell)));
  const [words, redirects] = [wordsOf(node, shell), redirectsOf(node.redirects, shell)];
  const own = node.name && node.prefix.length > 0 ? subshell(shell) : shell;
  assign(node, own);
  if (words.length === 0 && redirects.length === 0) return;
  record(
    { words, redirects, written: writtenText(node), fedBy: [...shell.fedBy, ...substituted].slice(-MAX_FEEDERS) },
    own,
  );
  shell.dir = own.dir;
}

function visitPipeline({ commands }: Pipeline, shell: Shell): void {
  let { fedBy } = shell;
  for (const stage of commands) {
    const found = collect(shell, () => visit(stage, commands.length > 1 ? subshell(shell, { fedBy }) : shell));
    fedBy = [...fedBy, ...found].slice(-MAX_FEEDERS);
  }
}

function visitLoop({ name, wordlist = [], body }: For, shell: Shell): void {
  for (const item of wordlist) visit(item, shell);
  const values = wordlist.flatMap((item) => expandToWords(item, shell));
  for (const value of values.length > 0 ? values : [{ ...plainWord(`$${name.text}`), known: false }]) {
    if (!spend(shell.reading, body.end - body.pos)) return;
    shell.assigned.set(name.text, value);
    visit(body, shell);
  }
}

function visitChildren(node: SyntaxNode, shell: Shell): void {
  const { reading } = shell;
  let inner = node.type === "Subshell" ? subshell(shell) : shell;
  if (node.type === "Script") reading.doubt ||= Boolean(node.errors?.length);
  if (node.type === "Redirected")
    record({ words: [], redirects: redirectsOf(node.redirects, shell), fedBy: [] }, shell);
  if (/^(Simple|Parameter|Command|Arithmetic|ArithmeticCommand)Expansion$|^ProcessSubstitution$/.test(node.type)) {
    reading.expands = true;
    if (!mayDescend(shell, node.end - node.pos)) return;
    inner = "script" in node ? subshell(shell, { depth: shell.depth + 1 }) : { ...shell, depth: shell.depth + 1 };
  }
  forEachChild(node, (child) => visit(child, inner));
}

function visit(node: SyntaxNode, shell: Shell): void {
  if (shell.reading.fuel < 0) return;
  if (node.type === "Command") visitCommand(node, shell);
  else if (node.type === "Pipeline") visitPipeline(node, shell);
  else if (node.type === "For") visitLoop(node, shell);
  else visitChildren(node, shell);
}

/** Reads a shell line, or the words of a command that no shell sees. Never throws, and takes time in proportion to the line. */
export function readCommandLine(line: string | readonly string[], variables: Variables = {}): CommandLine {
  const length = typeof line === "string" ? line.length : line.join(" ").length;
  const reading: Reading = { commands: [], doubt: false, expands: false, fuel: 200_000 + 4 * length };
  const shell: Shell = { given: variables, assigned: new Map(), dir: "", reading, depth: 0, fedBy: [] };
  try {
    if (typeof line === "string") visit(parseWithin(line, reading), shell);
    else record({ words: line.map(plainWord), redirects: [], fedBy: [] }, shell);
  } catch (error) {
    // A chain such as 1+1+1+... can nest deeper than the stack.
    if (!(error instanceof RangeError)) throw error;
    reading.doubt = true;
  }
  return { commands: reading.commands, doubt: reading.doubt, expands: reading.expands };
}
