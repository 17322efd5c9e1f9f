// For each interpreter: when it can be started ahead, and how it is made to wait before any of the hook's code.

import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { withAncestors } from "../../core/ancestors.ts";
import { runtimeFile } from "../../core/places.ts";
import type { Invocation } from "../child.ts";
import { CONTROL_FD } from "./control.ts";

export interface Gate {
  /** The real name of the executable. A shim or wrapper has another, or is no binary, and so is never started ahead. */
  binary: RegExp;
  /** What one idle process adds to the machine's memory, rounded up. */
  megabytes: number;
  /** Whether it rehearses and reports its exit code early. */
  talks?: boolean;
  /** Undefined in any doubt. Files that the interpreter reads before the gate are added to `consulted`. */
  apply(invocation: Invocation, executable: string, consulted: string[]): Invocation | undefined;
}

const HARMLESS_NODE_FLAG: RegExp = /^(--no-warnings|--no-deprecation|--max[-_]old[-_]space[-_]size=\d+|--use-\w+-ca)?$/;
const EARLY_NODE_VARIABLE: RegExp = /^NODE_(V8_COVERAGE|DEBUG|CHANNEL_FD|UNIQUE_ID|COMPILE_CACHE)/;
const EARLY_PYTHON_VARIABLE: RegExp =
  /^PYTHON(?!(UTF8|IOENCODING|UNBUFFERED|DONTWRITEBYTECODE|HASHSEED|_\w*(VERSION|SHA256|URL))$)/;
/** With these, bash ignores BASH_ENV, or shows or changes what the gate does. */
const EARLY_BASH_VARIABLE: RegExp =
  /^(BASH_ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|POSIXLY_CORRECT|POSIX_PEDANTIC|SECONDS|TMOUT)$/;

const node: Gate = {
  binary: /^node(js)?$/,
  megabytes: 16,
  talks: true,
  apply(invocation, _executable, consulted) {
    const { args, env, cwd } = invocation;
    const [first, code, ...rest] = afterFlags(args, HARMLESS_NODE_FLAG);
    const inline = (first === "-e" || first === "--eval") && code && !rest.some((arg) => arg.startsWith("-"));
    if (!inline && (!isScript(first) || first === "inspect")) return undefined;
    const options = (env.NODE_OPTIONS ?? "").split(" ");
    if (hasVariable(invocation, EARLY_NODE_VARIABLE) || afterFlags(options, HARMLESS_NODE_FLAG).length > 0)
      return undefined;
    const gate = gateFile("node-gate.cjs", consulted);
    // To resolve --require, Node reads and remembers the package.json that governs the working directory.
    for (const dir of withAncestors(cwd)) {
      consulted.push(join(dir, "package.json"));
      if (existsSync(join(dir, "package.json"))) break;
    }
    if (env.NODE_EXTRA_CA_CERTS) consulted.push(env.NODE_EXTRA_CA_CERTS);
    return gate
      ? { ...invocation, args: ["--require", gate, ...args], env: { ...env, HOOKRAIL_GATE: "1" } }
      : undefined;
  },
};

const python: Gate = {
  // The gate needs sys.orig_argv, from 3.10.
  binary: /^python3\.\d\d$/,
  megabytes: 10,
  apply(invocation, executable, consulted) {
    const [script] = afterFlags(invocation.args, /^-[uB]+$/);
    // A ._pth file makes Python ignore PYTHONPATH.
    if (!isScript(script) || hasVariable(invocation, EARLY_PYTHON_VARIABLE) || existsSync(`${executable}._pth`))
      return undefined;
    const gate = gateFile("python-gate/sitecustomize.py", consulted);
    if (!gate || gate.includes(delimiter)) return undefined;
    return { ...invocation, env: { ...invocation.env, PYTHONPATH: dirname(gate) } };
  },
};

const bash: Gate = {
  binary: /^bash$/,
  megabytes: 1,
  apply(invocation, executable, consulted) {
    const { args, argv0, program, env } = invocation;
    // Called `sh`, bash reads no BASH_ENV.
    if (!/(^|\/)bash$/.test(argv0 ?? program)) return sh.apply(invocation, executable, consulted);
    const inline = args[0] === "--norc" && args[1] === "-c";
    if (!inline && !isScript(afterFlags(args, /^-[eu]+$/)[0])) return undefined;
    if (hasVariable(invocation, EARLY_BASH_VARIABLE)) return undefined;
    const gate = gateFile("bash-gate.sh", consulted);
    // Bash expands the value of BASH_ENV, so the path itself must not stand there.
    return gate ? { ...invocation, env: { ...env, BASH_ENV: "$HOOKRAIL_GATE", HOOKRAIL_GATE: gate } } : undefined;
  },
};

const sh: Gate = {
  binary: /^dash$/,
  megabytes: 1,
  apply(invocation) {
    const [flag, line, ...rest] = invocation.args;
    if (flag !== "-c" || line === undefined || /^[-+]|SECONDS/.test(line)) return undefined;
    const gate = `read -r HOOKRAIL_GATE <&${CONTROL_FD} || exit; unset HOOKRAIL_GATE; exec ${CONTROL_FD}<&-; `;
    return { ...invocation, args: [flag, gate + line, ...rest] };
  },
};

export const GATES: readonly Gate[] = [node, python, bash, sh];

function afterFlags(args: readonly string[], harmless: RegExp): readonly string[] {
  const first = args.findIndex((arg) => !harmless.test(arg));
  return first < 0 ? [] : args.slice(first);
}

function isScript(arg: string | undefined): boolean {
  return arg !== undefined && /^(?![-+]|\/dev\/|\/proc\/)./.test(arg);
}

function hasVariable({ env }: Invocation, pattern: RegExp): boolean {
  return Object.keys(env).some((name) => pattern.test(name));
}

/** Without its gate an interpreter would run the hook at once, so a host that bundled us without our files runs cold. */
function gateFile(name: string, consulted: string[]): string | undefined {
  try {
    const file = runtimeFile(name);
    consulted.push(file);
    return existsSync(file) ? file : undefined;
  } catch {
    return undefined;
  }
}
