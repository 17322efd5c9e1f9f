import { findProjectRoot } from "../../config/project-root.ts";
import { realFolder } from "../../core/places.ts";
import { bridgeEnvironment } from "../environment.ts";
import type { Site } from "../layout.ts";
import { type Installs, installedAt } from "../records.ts";
import type { Request } from "./request.ts";

/** The project is the folder that the host was started in if the bridge is installed there, else that folder's root. */
export function siteOf({ host, cwd, env: hostEnv }: Request): Site & { installs: Installs } {
  const env = bridgeEnvironment(hostEnv);
  // Claude Code runs hooks wherever the agent has gone with `cd`. The others run them where they started.
  const started = realFolder((host === "claude" && env.CLAUDE_PROJECT_DIR) || cwd);
  const here = installedAt(host, "project", { projectDir: started, env });
  const site = { projectDir: here ? started : findProjectRoot(started), env };
  const project = here ?? installedAt(host, "project", site);
  return { ...site, installs: { project, user: installedAt(host, "user", site) } };
}
