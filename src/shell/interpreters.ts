// Programs that run a file which their arguments name.
import { SHELL_OPTIONS, SHELLS, UV_OPTIONS } from "./wrapper-table.ts";

/** Options are listed with spaces between them. */
export interface Interpreter {
  /** Words that may come before the script. */
  subcommands?: string;
  /** Whether it runs a script only under one of them. */
  needsSubcommand?: boolean;
  /** Options that take a value, apart from those below. */
  valued?: string;
  /** Options whose value is a file that it runs before the script. */
  preloads?: string;
  /** Options whose value is the script. */
  file?: string;
  /** Options whose value is a Python module to run. */
  module?: string;
  /** Options whose value is the code itself. */
  inline?: string;
  /** Flags under which the operand is no script. */
  idle?: string;
  chdir?: string;
  /** Whether the first operand is something other than a script. */
  noOperand?: boolean;
  /** The files that it runs when none is named. */
  defaults?: string;
  /** Whether it finds `guard.js` or `guard/index.js` when it is given `guard`. */
  resolves?: boolean;
}

const NODE: Interpreter = {
  valued:
    "-C --conditions --env-file --env-file-if-exists --input-type --title --disable-warning --tsconfig --project -P --stack-size --watch-path --unhandled-rejections --redirect-warnings --run",
  preloads: "-r --require --import --loader --experimental-loader",
  inline: "-e --eval -p --print",
  idle: "-c --check --run",
  resolves: true,
};
const PYTHON: Interpreter = { valued: "-W -X --check-hash-based-pycs", module: "-m", inline: "-c" };
const AWK: Interpreter = { valued: "-F -v", file: "-f --file", noOperand: true };

const INTERPRETERS: Readonly<Record<string, Interpreter>> = {
  node: NODE,
  nodejs: NODE,
  tsx: { ...NODE, subcommands: "watch" },
  "ts-node": NODE,
  "ts-node-esm": NODE,
  jiti: NODE,
  "vite-node": NODE,
  zx: NODE,
  bun: { ...NODE, subcommands: "run", preloads: "-r --preload --require --import", idle: "", chdir: "--cwd" },
  deno: { subcommands: "run", valued: "-c --config --import-map --lock --cert --location --seed --ext -L" },
  python: PYTHON,
  pypy: PYTHON,
  py: PYTHON,
  uv: {
    subcommands: "run",
    needsSubcommand: true,
    valued: UV_OPTIONS,
    file: "--script -s",
    module: "-m --module",
    chdir: "--directory",
    noOperand: true,
  },
  ruby: { valued: "-I -E", preloads: "-r", inline: "-e", idle: "-c", chdir: "-C" },
  perl: { valued: "-I -M -m", inline: "-e -E" },
  php: { valued: "-d -c", file: "-f", inline: "-r", idle: "-l" },
  lua: { valued: "-l", inline: "-e" },
  luajit: { valued: "-l", inline: "-e" },
  Rscript: { inline: "-e" },
  julia: { inline: "-e -E", preloads: "-L --load" },
  osascript: { valued: "-l -s", inline: "-e" },
  elixir: { inline: "-e", preloads: "-r" },
  nu: { inline: "-c --commands" },
  swift: {},
  tclsh: {},
  groovy: { inline: "-e" },
  dart: { subcommands: "run" },
  go: { subcommands: "run", needsSubcommand: true, valued: "-tags -ldflags -mod", chdir: "-C" },
  java: { valued: "-cp -classpath --class-path --source -D -X", file: "-jar" },
  dotnet: { subcommands: "run exec script" },
  awk: AWK,
  gawk: AWK,
  sed: { valued: "-e", file: "-f --file", noOperand: true },
  jq: { file: "-f --from-file", noOperand: true },
  make: { file: "-f --file", chdir: "-C --directory", noOperand: true, defaults: "GNUmakefile makefile Makefile" },
  just: { file: "-f --justfile", noOperand: true, defaults: "justfile Justfile .justfile" },
  hookrail: { subcommands: "exec", needsSubcommand: true, valued: "--project --dialect --host --timeout" },
  ...Object.fromEntries(
    SHELLS.split(" ").map((name) => [name, { valued: SHELL_OPTIONS, idle: "-c -s -n" } satisfies Interpreter]),
  ),
};

/** A version in the name makes no difference: `python3.12`, `tsx@latest`. */
export function interpreterOf(program: string): Interpreter | undefined {
  const name = program.length > 40 ? "" : program.replace(/@.*|[\d.]+$|\.cjs$/, "");
  return Object.hasOwn(INTERPRETERS, name) ? INTERPRETERS[name] : undefined;
}
