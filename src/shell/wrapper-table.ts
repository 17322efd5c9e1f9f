// How each wrapper takes its arguments.

/** Options are listed with spaces between them. */
export interface Wrapper {
  /** The subcommands under which it wraps, if it has others too. */
  under?: string;
  /** Options that take a value, apart from those below. */
  valued?: string;
  chdir?: string;
  /** Options whose value is the command line. */
  line?: string;
  /** Options with which it runs nothing. */
  idle?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** Whether it joins its operands and hands them to a shell. */
  joins?: boolean;
  /** Whether it adds words from its stdin. */
  appends?: boolean;
}

export const UV_OPTIONS: string =
  "--with --with-editable --with-requirements -w --python -p --project --env-file --extra --group --package --index --index-url --extra-index-url --default-index --config-file --cache-dir --from --color";
const NPX: Wrapper = { valued: "-p --package --prefix -w --workspace --registry --cache", line: "-c --call" };
const UNDER_RUN: Wrapper = { under: "run" };
const CONDA: Wrapper = { under: "run", valued: "-n --name -p --prefix", chdir: "--cwd" };

export const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  env: { valued: "-u --unset", chdir: "-C --chdir", line: "-S --split-string" },
  sudo: { valued: "-u --user -g --group -h -p -C -R -T -U -r -t", chdir: "-D --chdir", idle: "-l -v" },
  doas: { valued: "-u -C" },
  su: { line: "-c --command", valued: "-s -g" },
  timeout: { valued: "-s --signal -k --kill-after", skip: 1 },
  time: { valued: "-f --format -o --output" },
  nice: { valued: "-n --adjustment" },
  ionice: { valued: "-c -n" },
  stdbuf: { valued: "-i -o -e --input --output --error" },
  command: { idle: "-v -V" },
  exec: { valued: "-a" },
  xargs: { valued: "-I -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file", appends: true },
  flock: { valued: "-w --timeout -E", line: "-c --command", skip: 1 },
  watch: { valued: "-n --interval", joins: true },
  eval: { joins: true },
  nohup: {},
  setsid: {},
  builtin: {},
  noglob: {},
  busybox: {},
  caffeinate: { valued: "-t -w" },
  "cross-env": {},
  dotenv: { valued: "-e -c -v" },
  npx: NPX,
  pnpx: NPX,
  bunx: NPX,
  npm: { ...NPX, under: "exec x" },
  pnpm: { under: "exec dlx", valued: "--filter -F --package", chdir: "-C --dir" },
  yarn: { under: "exec dlx", valued: "-p --package", chdir: "--cwd" },
  bun: { ...NPX, under: "x" },
  uv: { under: "run", valued: UV_OPTIONS, chdir: "--directory", idle: "-m --module --script -s" },
  uvx: { valued: UV_OPTIONS, chdir: "--directory" },
  poetry: { under: "run", valued: "-P --project", chdir: "-C --directory" },
  pipenv: UNDER_RUN,
  pipx: { under: "run", valued: "--spec --python" },
  pdm: UNDER_RUN,
  hatch: UNDER_RUN,
  rye: UNDER_RUN,
  pixi: { under: "run", valued: "-e --environment" },
  conda: CONDA,
  mamba: CONDA,
  micromamba: CONDA,
  bundle: { under: "exec" },
  direnv: { under: "exec", skip: 1 },
};

export const SHELLS: string = "sh bash dash zsh ksh ash mksh fish";
export const SHELL_OPTIONS: string = "-o +o -O +O --rcfile --init-file";
