// Reasons to change no file at all, looked for before the first is written.

import { constants, existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { allows, statOf } from "../../core/files.ts";
import { HOST_NAMES, HOSTS, type HostName } from "../../dialects/hosts/index.ts";
import type { Catalog } from "../../engine/catalog.ts";
import { INSTALL_SCOPES, type InstallScope, type Site, settingsFileOf } from "../layout.ts";
import { type Agents, type Installs, isBridged, readAgents } from "../records.ts";
import type { FileChange } from "./draft.ts";

function refuse(problem: string): never {
  throw new UsageError(`${problem} Nothing was changed.`);
}

/** The mode is read too, as root may write to anything. */
function isWritable(path: string): boolean {
  return allows(path, constants.W_OK) && ((statOf(path)?.mode ?? 0) & 0o222) !== 0;
}

/** The real path of a file or, if it has yet to be made, of the nearest folder above it. */
function nearestExisting(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (lstatSync(path, { throwIfNoEntry: false })) refuse(`${path} is a link to something that does not exist.`);
  return nearestExisting(dirname(path));
}

/** An atomic write renames a new file into place, which would replace a read-only file or a dangling link. */
export function checkWritable(changes: readonly FileChange[]): void {
  for (const { file, before } of changes) {
    const real = nearestExisting(file);
    const locked = (before === undefined ? [real] : [real, dirname(real)]).find((path) => !isWritable(path));
    if (locked) refuse(`${locked} is read-only. Make it writable, or use --dry-run and make the edit yourself.`);
  }
}

/** An edit for one agent would take out the entries of another. `record` is what this scope is about to hold. */
export function checkUnshared(agent: HostName, scope: InstallScope, site: Site, record: Agents): void {
  const file = settingsFileOf(agent, scope, site);
  if (!existsSync(file)) return;
  for (const otherScope of INSTALL_SCOPES) {
    for (const other of HOST_NAMES) {
      const otherFile = settingsFileOf(other, otherScope, site);
      if (otherFile === file || !existsSync(otherFile) || realpathSync(otherFile) !== realpathSync(file)) continue;
      if (!(otherScope === scope ? record : readAgents(otherScope, site))[other]) continue;
      refuse(`${file} is the same file as ${otherFile}, which ${HOSTS[other].title}'s install needs to itself.`);
    }
  }
}

/** The events of a broken file's hooks are unknown, so their entries would be left out, or taken out. */
export function checkSourcesParse({ files }: Catalog, agent: HostName, scope: InstallScope, installs: Installs): void {
  for (const { broken, dialect, source, diagnostics } of files) {
    const { fromProject, owner, file } = source;
    // Agents, extensions and the system's files are often someone else's, and must not keep the guards out.
    if (!broken || owner || source.scope !== scope) continue;
    if (!isBridged({ dialect, fromProject }, agent, installs)) continue;
    const [{ line = 1, column = 1, message = "" } = {}] = diagnostics;
    refuse(`${file}:${line}:${column}  ${message}`);
  }
}
