// What ties the installed commands, which are the same everywhere, to hookrail on this machine.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { BRIDGE_MARK } from "../core/hook.ts";
import { type Environment, homeDir, runtimeFile } from "../core/places.ts";
import { writeWhole } from "../core/write-whole.ts";

/** Below the home folder. HOOKRAIL_HOME does not move it, as the bridge learns that variable from here. */
export const BRIDGE_FOLDER: string = ".hookrail/bridge";

export function bridgeDir(env: Environment): string {
  return join(homeDir(env), BRIDGE_FOLDER);
}

export function writePrivately(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, text, { mode: 0o600 });
}

const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Points the installed commands at this copy of hookrail and this Node. */
export function writeLaunchers(env: Environment): void {
  const dir = bridgeDir(env);
  const heading = "Written by hookrail (format 1). The commands that `hookrail install` writes start here.";
  const shell = [
    `# ${heading}`,
    `hookrail_dir=${shellWord(dir)}`,
    `hookrail_runtime=${shellWord(dirname(runtimeFile("bridge.cjs")))}`,
    `hookrail_node=${shellWord(process.execPath)}`,
    '[ -x "$hookrail_node" ] || hookrail_node=node',
    '[ -r "$hookrail_runtime/bridge-client.sh" ] && . "$hookrail_runtime/bridge-client.sh"',
  ];
  const node = [
    `// ${heading}`,
    "process.argv.splice(1, 0, __filename);",
    `require(${JSON.stringify(runtimeFile("bridge.cjs"))});`,
  ];
  writePrivately(join(dir, `${BRIDGE_MARK}.sh`), `${shell.join("\n")}\n`);
  writePrivately(join(dir, `${BRIDGE_MARK}.cjs`), `${node.join("\n")}\n`);
}
