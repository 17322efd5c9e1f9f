import { randomUUID } from "node:crypto";
import { tryParseJson } from "../../core/json.ts";
import { excerpt } from "../../core/text.ts";
import { HOSTS, type HostName } from "../../dialects/hosts/index.ts";
import { runProcess } from "../../process/run.ts";
import { canaryPayload } from "../call/canary.ts";
import { type InstallScope, type Site, settingsFileOf } from "../layout.ts";
import { itemFor, preToolEventOf } from "./command.ts";
import { Draft } from "./draft.ts";
import { bridgeEntries, compareEntries } from "./entries.ts";
import { switchedOff } from "./switches.ts";

export interface Verification {
  agent: HostName;
  scope: InstallScope;
  /** Why the guard is not live. Absent if it is. */
  problem?: string;
}

function shellFor(host: HostName, command: string): { program: string; args: string[] } {
  if (process.platform === "win32")
    return { program: "powershell.exe", args: ["-NoProfile", "-Command", `${command}; exit $LASTEXITCODE`] };
  return host === "claude"
    ? { program: "/bin/sh", args: ["-c", command] }
    : { program: "bash", args: ["--norc", "-c", command] };
}

async function problemOf(host: HostName, scope: InstallScope, site: Site): Promise<string | undefined> {
  const draft = new Draft();
  const off = switchedOff(host, scope, site, draft);
  if (off) return `${HOSTS[host].title} would not call it, as ${off}.`;

  const [file, hostEvent] = [settingsFileOf(host, scope, site), preToolEventOf(host)];
  const entries = bridgeEntries(draft.open(file), host);
  // A project's file is not to be trusted, so a command is run only if it is one that we would write.
  const entry = entries.find((candidate) =>
    [false, true].some((portable) => {
      const wanted = new Map([[hostEvent, itemFor({ host, scope, portable }, hostEvent)]]);
      return compareEntries([candidate], wanted).wrong.length === 0;
    }),
  );
  if (!entry) return `${file} has no ${hostEvent} entry as this version of hookrail writes it.`;

  const [cwd, token] = [site.projectDir, randomUUID()];
  const result = await runProcess({
    ...shellFor(host, entry.command),
    cwd,
    env: { ...site.env, CLAUDE_PROJECT_DIR: cwd },
    stdin: JSON.stringify(canaryPayload(host, hostEvent, cwd, token)),
    timeoutMs: 30_000,
    signal: undefined,
  });
  if (result.kind !== "exited" || result.code !== 2 || !result.stderr.includes(token))
    return `the canary was not caught. ${excerpt(result.stderr || result.stdout, 400)}`.trim();
  // DotCraft finds an answer among other lines.
  if (HOSTS[host].dialect === "dotcraft" || tryParseJson(result.stdout) !== undefined) return undefined;
  const noise = excerpt(result.stdout.split("\n")[0] ?? "", 80);
  return `your shell prints "${noise}" as it starts (see BASH_ENV). After that, ${HOSTS[host].title} obeys only the refusal of a tool call or a prompt.`;
}

/** Sends a call that must be denied through the installed command, as the host would. */
export async function verify(agent: HostName, scope: InstallScope, site: Site): Promise<Verification> {
  return { agent, scope, problem: await problemOf(agent, scope, site) };
}
