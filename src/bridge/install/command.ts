// The text that goes into a host's settings. It is the same on every machine and at both scopes. It has no `$NAME` that
// Gemini CLI or Qwen Code could fill in as they load it.
import { BRIDGE_MARK } from "../../core/hook.ts";
import type { JsonObject } from "../../core/json.ts";
import { HOSTS, type HostName, hostEventsFor } from "../../dialects/hosts/index.ts";
import { deadlineOf, type InstallScope, LAYOUTS, waitSecondsOf } from "../layout.ts";
import { BRIDGE_FOLDER } from "../machine.ts";
import { USER_RECORD } from "../records.ts";

export interface Target {
  host: HostName;
  scope: InstallScope;
  portable: boolean;
}

export function preToolEventOf(host: HostName): string {
  return hostEventsFor(HOSTS[host], "BeforeTool")[0]?.[0] ?? "";
}

const missing = (host: HostName): string =>
  `hookrail was not found, so its hooks cannot run. Install it and run: hookrail install ${host}`;

/** Tries this machine's launcher, then PATH, then the project's own dependency. */
function shellCommand(host: HostName, args: string, guards: boolean): string {
  const launcher = `~/${BRIDGE_FOLDER}/${BRIDGE_MARK}.sh`;
  // Claude Code runs hooks wherever the agent has gone with `cd`.
  const dependency = `${host === "claude" ? '"$CLAUDE_PROJECT_DIR"/' : ""}node_modules/.bin/hookrail`;
  // The user's entry runs in every project, and must not start a program from one.
  const usable = `test ! -e ~/${BRIDGE_FOLDER}/${USER_RECORD} && test -x ${dependency}`;
  return [
    `set -- ${args}`,
    `test -r ${launcher} && . ${launcher}`,
    "unset NODE_OPTIONS",
    `if command -v hookrail >/dev/null; then hookrail ${BRIDGE_MARK} "$@"`,
    `elif ${usable}; then ${dependency} ${BRIDGE_MARK} "$@"`,
    `else echo '${missing(host)}' >&2; false; fi${guards ? " || exit 2" : ""}`,
  ].join("; ");
}

/** Reads the same to cmd, PowerShell and a POSIX shell. PowerShell can lose the exit code, hence the JSON. */
function nodeCommand(host: HostName, args: string, guards: boolean): string {
  const refuse = "console.log(JSON.stringify({decision:'block',reason}));process.exitCode=2";
  const script = [
    `try{require(require('os').homedir()+'/${BRIDGE_FOLDER}/${BRIDGE_MARK}.cjs')}`,
    `catch{const reason='${missing(host)}';console.error(reason);${guards ? refuse : "process.exitCode=1"}}`,
  ];
  return `node -e "${script.join("")}" ${args}`;
}

/** The item that registers the bridge for one of the host's events. */
export function itemFor({ host, scope, portable }: Target, hostEvent: string): JsonObject {
  const { item, runsTwice } = LAYOUTS[host];
  const args = [host, hostEvent, deadlineOf(host, hostEvent), ...(runsTwice ? [scope] : [])].join(" ");
  const command = (portable ? nodeCommand : shellCommand)(host, args, hostEvent === preToolEventOf(host));
  return item(command, waitSecondsOf(host, hostEvent), hostEvent);
}
