// What the `install` and `uninstall` commands do with their flags. Each returns its report as data and as text.
import { UsageError } from "../../core/errors.ts";
import { HOST_NAMES, HOSTS } from "../../dialects/hosts/index.ts";
import { INSTALL_SCOPES, type InstallScope, type Site } from "../layout.ts";
import { installedAgents, parseAgent } from "./agents.ts";
import { describeInstall, describeVerification, diffOf } from "./describe.ts";
import type { FileChange } from "./draft.ts";
import { type InstallOptions, install, uninstall } from "./index.ts";
import { type Verification, verify } from "./verify.ts";
import { allHooks } from "./wanted.ts";

export interface Report {
  data: object;
  lines: string[];
  failed?: boolean;
}

export type Choices = Omit<InstallOptions, "agents"> & { verify?: boolean };

const SUBFOLDER_NOTE: string =
  "An agent started in a subfolder does not load these settings. To guard it there too, also install with --user.";

const withDiffs = (changes: readonly FileChange[]): { file: string; diff: string }[] =>
  changes.map((change) => ({ file: change.file, diff: diffOf(change) }));

function nothingInstalled(): never {
  throw new UsageError(`hookrail is not installed in any agent here. Name one or more of ${HOST_NAMES.join(", ")}.`);
}

async function verifyAll(
  site: Site,
  targets: readonly Omit<Verification, "problem">[],
): Promise<Report & { data: Verification[] }> {
  const data = await Promise.all(targets.map(({ agent, scope }) => verify(agent, scope, site)));
  const waiting = allHooks(site).filter(({ status }) => status === "untrusted" || status === "modified").length;
  const note =
    waiting > 0 ? [`${waiting} of the project's hooks do not run until you trust them: hookrail trust-project`] : [];
  return { data, lines: [...data.map(describeVerification), ...note], failed: data.some(({ problem }) => problem) };
}

/** With no names, `--verify` changes nothing, and a plain `install` brings what is installed up to date. */
export async function runInstall(site: Site, names: readonly string[], choices: Choices): Promise<Report> {
  const { scope, dryRun } = choices;
  if (names.length === 0 && choices.verify) {
    const scopes: readonly InstallScope[] = scope === "user" ? [scope] : INSTALL_SCOPES;
    const targets = scopes.flatMap((each) => installedAgents(each, site).map((agent) => ({ agent, scope: each })));
    const report = targets.length > 0 ? await verifyAll(site, targets) : nothingInstalled();
    return { ...report, data: { verified: report.data } };
  }
  const named = names.length > 0 ? names.map(parseAgent) : installedAgents(scope, site);
  const { agents, changes } = named.length > 0 ? install(site, { ...choices, agents: named }) : nothingInstalled();
  const stateOf = (file: string): string => {
    if (!changes.some((change) => change.file === file)) return "already installed in";
    return dryRun ? "would be installed in" : "installed in";
  };
  const verified = choices.verify
    ? await verifyAll(
        site,
        agents.map(({ agent }) => ({ agent, scope })),
      )
    : undefined;
  const diffs = withDiffs(changes);
  return {
    data: { scope, dryRun: dryRun ?? false, agents, changes: diffs, verified: verified?.data },
    lines: [
      ...agents.map((agent) => describeInstall(agent, stateOf(agent.file))),
      ...(scope === "project" ? [SUBFOLDER_NOTE] : []),
      ...(dryRun ? diffs.map(({ diff }) => diff) : []),
      ...(verified?.lines ?? []),
    ],
    failed: verified?.failed,
  };
}

export function runUninstall(site: Site, names: readonly string[], choices: Choices): Report {
  const { scope, dryRun } = choices;
  const { agents, changes } = uninstall(site, { ...choices, agents: names.map(parseAgent) });
  const diffs = withDiffs(changes);
  const done = agents.map(
    (agent) => `${HOSTS[agent].title}: ${dryRun ? "would be removed" : "removed"} from the ${scope}'s settings`,
  );
  return {
    data: { scope, dryRun: dryRun ?? false, agents, changes: diffs },
    lines: [
      ...(done.length > 0 ? done : [`Nothing to remove from the ${scope}'s settings.`]),
      ...(dryRun ? diffs.map(({ diff }) => diff) : []),
    ],
  };
}
