// What a hook's code expects to find, but will not.
import type { Diagnostic } from "../../core/diagnostic.ts";
import { isSecretName } from "../../core/secrets.ts";
import { DIALECTS } from "../../dialects/index.ts";
import { redactEnvironment } from "../../process/environment.ts";
import { type Patient, warning } from "./finding.ts";
import { missingPrograms } from "./programs.ts";
import type { ScriptFile } from "./scripts.ts";

export interface Code {
  /** The subject of a sentence. */
  shown: string;
  text: string;
  isShell: boolean;
}

const SHELL_VARIABLE: RegExp = /\$\{?(?!env:)([A-Za-z_]\w*)/g;
/** `process.env.X`, `os.environ["X"]`, `os.environ.get("X")`, `getenv("X")`, `ENV["X"]`, `$ENV{X}` and their like. */
const LOOKED_UP_VARIABLE: RegExp =
  /\b(?:env(?:iron)?(?:\.get|\.fetch)?|getenv)(?:[[({] ?["'`]?|(?<=[${]env):|\.(?!get\b|fetch\b))([A-Za-z_]\w*)/gi;
const DESTRUCTURED_VARIABLES: RegExp = /\{([\w\s,]{1,500})\} ?= ?process\.env\b/g;
/** As in `$CLAUDE_TOOL_INPUT` and `$CLAUDE_FILE_PATHS`, which many examples use and no agent sets. */
const EVENT_VARIABLE: RegExp = /^((CLAUDE|GEMINI|QWEN|CODELY)_(TOOL_|FILE_PATH|USER_PROMPT)|TOOL_(INPUT|OUTPUT))/;
const READS_TRANSCRIPT: RegExp = /transcript_?path/i;

function codeOf({ hook }: Patient, scripts: readonly ScriptFile[]): Code[] {
  const files = scripts.map(({ shown, text, isShell }) => ({
    shown,
    text: text.replace(/^[ \t]*(#(?!!)|\/\/).*$/gm, ""),
    isShell,
  }));
  const { handler } = hook;
  if (handler.type !== "command") return files;
  return [
    { shown: "The command", text: [handler.command, ...(handler.args ?? [])].join(" "), isShell: true },
    ...files,
  ];
}

function variablesUsed({ text, isShell }: Code): string[] {
  const captured = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, name = ""]) => name);
  const setHere = new Set(captured(/\b(\w+)=(?!["']?\$\{?\1\b)/g).concat(captured(/\b(?:for|read(?: -\w+)?) (\w+)/g)));
  const inShell = isShell ? captured(SHELL_VARIABLE).filter((name) => !setHere.has(name)) : [];
  const destructured = captured(DESTRUCTURED_VARIABLES).flatMap((names) => names.match(/\w+/g) ?? []);
  return [...new Set([...inShell, ...captured(LOOKED_UP_VARIABLE), ...destructured])];
}

function withheldVariables({ hook, info, env }: Patient, code: Code): Diagnostic[] {
  const own = "env" in hook.handler ? hook.handler.env : {};
  // A secret is often set only where the agent runs, so its name alone is enough.
  const used = variablesUsed(code).filter(
    (name) =>
      !Object.hasOwn(own, name) &&
      !Object.hasOwn(hook.paths, name) &&
      (Object.hasOwn(env, name) || (isSecretName(name) && name === name.toUpperCase())),
  );
  if (used.length === 0) return [];
  const { redaction } = info.policy;
  const supposed = { ...Object.fromEntries(used.map((name) => [name, ""])), ...env };
  const passed = redactEnvironment(supposed, redaction, hook.allowedEnvVars);
  return used
    .filter((name) => !Object.hasOwn(passed, name))
    .map((name) => {
      const blocked = redaction.blocked.some((listed) => listed.toUpperCase() === name.toUpperCase());
      const fix = blocked
        ? "Take it off the list of blocked variables."
        : `Add "allowedEnvVars": ["${name}"] to the hook.`;
      return warning(
        hook,
        hook.handler.type === "module" ? "path" : "command",
        "withheld-variable",
        `${code.shown} uses ${name}, which will be withheld from the hook. ${fix}`,
      );
    });
}

/** A guard that looks for the call in a variable finds nothing, and so passes everything. */
function eventVariables({ hook, env }: Patient, code: Code): Diagnostic[] {
  if (hook.handler.type !== "command") return [];
  const given = { ...env, ...hook.handler.env };
  return variablesUsed(code)
    .filter((name) => EVENT_VARIABLE.test(name) && !Object.hasOwn(given, name))
    .map((name) => {
      const message = `${code.shown} uses ${name}, which is never set. Read the event as JSON from stdin, such as with "jq -r .tool_input.file_path".`;
      return warning(hook, "command", "unset-placeholder", message);
    });
}

export function examineCode(patient: Patient, scripts: readonly ScriptFile[]): Diagnostic[] {
  const { hook } = patient;
  return codeOf(patient, scripts).flatMap((code) => {
    const missing = [withheldVariables, eventVariables, missingPrograms].flatMap((find) => find(patient, code));
    if (hook.dialect === "hookrail" || !READS_TRANSCRIPT.test(code.text)) return missing;
    const message = `${code.shown} reads the transcript, which only ${DIALECTS[hook.dialect].title} itself writes in the format that it expects. Under another agent, the path may be empty or the format another. Prefer the event's own fields.`;
    return [...missing, warning(hook, "command", "vendor-transcript", message)];
  });
}
