// Which of the host's variables a hook inherits.
import type { Environment } from "../core/places.ts";
import type { Redaction } from "../core/policy.ts";
import { holdsSecret, isSecretName } from "../core/secrets.ts";

/** What a process needs in order to run, and what Gemini's GitHub Action hands to its hooks. */
const KEPT_WHEN_STRICT: RegExp =
  /^(PATH|HOME|LANG|SHELL|TMPDIR|USER|LOGNAME|TERM|COLORTERM|SYSTEMROOT|SYSTEMDRIVE|COMSPEC|PATHEXT|WINDIR|TEMP|TMP|USERPROFILE|ADDITIONAL_CONTEXT|AVAILABLE_LABELS|BRANCH_NAME|DESCRIPTION|EVENT_NAME|GITHUB_ENV|IS_PULL_REQUEST|ISSUES_TO_TRIAGE|ISSUE_(BODY|NUMBER|TITLE)|PULL_REQUEST_NUMBER|REPOSITORY|TITLE|TRIGGERING_ACTOR)$/;

export function isGitHubActions(env: Environment): boolean {
  return Boolean(env.GITHUB_SHA) || env.SURFACE === "Github";
}

const upperCased = (names: readonly string[]): Set<string> => new Set(names.map((name) => name.toUpperCase()));

/** `requested` is the hook's own `allowedEnvVars`: the only way to pass a value that has the shape of a secret. */
export function redactEnvironment(
  env: Environment,
  redaction: Redaction,
  requested: readonly string[],
): Record<string, string> {
  const strict = isGitHubActions(env);
  const [blocked, allowed, asked] = [
    upperCased(redaction.blocked),
    upperCased(redaction.allowed),
    upperCased(requested),
  ];

  function passes(name: string, value: string): boolean {
    if (blocked.has(name)) return false;
    if (!(redaction.enabled || strict) || asked.has(name) || name.startsWith("GEMINI_CLI_")) return true;
    if (holdsSecret(value)) return false;
    if (allowed.has(name) || name.startsWith("GIT_CONFIG_")) return true;
    return strict ? KEPT_WHEN_STRICT.test(name) : !isSecretName(name);
  }

  const kept: Record<string, string> = {};
  let gitConfigIsWhole = true;
  for (const name of Object.keys(env)) {
    const value = env[name];
    if (value === undefined) continue;
    if (passes(name.toUpperCase(), value)) kept[name] = value;
    else if (/^GIT_CONFIG_(KEY|VALUE)_/.test(name)) gitConfigIsWhole = false;
  }
  // Git refuses to start when one of the counted pairs is missing.
  if (!gitConfigIsWhole) delete kept.GIT_CONFIG_COUNT;
  return kept;
}
