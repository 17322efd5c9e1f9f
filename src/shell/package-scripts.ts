import { hasOption, isAmong, optionValues, readArguments } from "./options.ts";
import type { Word } from "./words.ts";

export interface PackageScriptCall {
  name: Word;
  dir?: Word;
  /** Whether it runs in packages of the workspace, not just in the nearest one. */
  workspaces: boolean;
  /** The name and what follows it. Without such a script, pnpm, Yarn and Bun run these words as a command. */
  words: Word[];
}

const CHDIR: string = "--prefix -C --dir --cwd";
const WORKSPACE: string = "--workspace --filter -F";
const NPM_SHORTHANDS: Readonly<Record<string, string>> = {
  test: "test",
  t: "test",
  tst: "test",
  start: "start",
  stop: "stop",
  restart: "restart",
};

/** The `package.json` script that a command names, if it does. */
export function packageScriptCall(program: string, args: readonly Word[]): PackageScriptCall | undefined {
  if (program === "node") {
    const [name] = optionValues(readArguments(args, "--run"), "--run");
    return name && { name, workspaces: false, words: [] };
  }
  if (!isAmong(program, "npm pnpm yarn bun")) return undefined;
  const selects = program === "npm" ? `${WORKSPACE} -w` : WORKSPACE;
  const valued = `${CHDIR} ${selects} --loglevel --reporter`;
  const read = readArguments(args, valued);
  const advance = (count: number): void => {
    const { options, operands } = readArguments(read.operands.slice(count), valued);
    Object.assign(read, { options: [...read.options, ...options], operands });
  };
  const inYarnWorkspace = program === "yarn" && isAmong(read.operands[0]?.text ?? "", "workspace workspaces");
  if (inYarnWorkspace) advance(read.operands[1]?.text === "run" ? 1 : 2);
  const explicit = isAmong(read.operands[0]?.text ?? "", "run run-script");
  if (explicit) advance(1);
  const words = read.operands;
  let [name] = words;
  if (name && program === "npm") {
    if (!explicit && !Object.hasOwn(NPM_SHORTHANDS, name.text)) return undefined;
    if (!explicit) name = { ...name, text: NPM_SHORTHANDS[name.text] ?? name.text };
    // npm alone takes its own options after the script's name.
    advance(1);
  }
  const workspaces = inYarnWorkspace || hasOption(read, `${selects} --workspaces -r --recursive`);
  return name && { name, dir: optionValues(read, CHDIR).at(-1), workspaces, words: program === "npm" ? [] : words };
}
