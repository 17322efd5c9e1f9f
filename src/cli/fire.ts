// `hookrail fire`. Hosts call it for every event, so it is bundled alone and loads little.
import { parseEventName } from "../core/check-event.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { inert, inertJson } from "../core/text.ts";
import { goesOn, type Verdict } from "../core/verdict.ts";
import { checkLimits } from "../engine/firing.ts";
import { fireOnce } from "../oneshot/fire-once.ts";
import { type CommonFlags, loadOptionsOf, reportingErrors } from "./shared.ts";
import { readStdin, writeAll } from "./stdio.ts";

function parseFields(event: string, bytes: Buffer): unknown {
  let fields: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    fields = text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    const cause = error instanceof SyntaxError ? `is not JSON: ${messageOf(error)}` : "is not UTF-8";
    throw new UsageError(`Standard input ${cause}. Pass the fields of ${event} as one JSON object, in UTF-8.`);
  }
  if (isObject(fields)) checkLimits(event, fields);
  return fields;
}

function describe(
  { decision, runs, context, messages, input, toolConfig, tailToolCall }: Verdict,
  given: unknown,
): string[] {
  const rewritten = Object.entries(input).filter(([key, value]) => isObject(given) && given[key] !== value);
  return [
    decision,
    ...runs.map(({ name, outcome, ms }) => `  ran      ${name} (${outcome}, ${ms.toFixed(1)} ms)`),
    ...[...rewritten, ...Object.entries({ toolConfig, tailToolCall })].flatMap(([key, value]) =>
      value === undefined ? [] : `  set      ${key} = ${JSON.stringify(value)}`,
    ),
    ...context.map((text) => `  context  ${text}`),
    ...messages.map((text) => `  message  ${text}`),
  ].map((line) => line.replaceAll("\n", "\n           "));
}

export async function fire(name: string, flags: CommonFlags): Promise<void> {
  const event = parseEventName(name);
  const options = loadOptionsOf(flags);
  const fields = parseFields(event, await readStdin());
  const { verdict } = await fireOnce({ event, fields, options });
  process.exitCode = goesOn(verdict.decision) ? 0 : 2;
  const lines = (texts: readonly string[]): string => texts.map((text) => `${inert(text)}\n`).join("");
  const warnings = flags.json ? [] : verdict.warnings.map(({ message }) => `warning: ${message}`);
  writeAll("stdout", flags.json ? `${inertJson(verdict)}\n` : lines(describe(verdict, fields)));
  writeAll("stderr", lines(verdict.reason === undefined ? warnings : [...warnings, verdict.reason]));
}

/** Fires if the arguments after `fire` are in their usual form. Any other form is for the full parser to accept or explain. */
export function fireIfPlain(args: readonly string[]): boolean {
  const flags: CommonFlags = {};
  const [rest, names]: [string[], string[]] = [[...args], []];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--json") flags.json = true;
    else if ((arg === "--project" || arg === "--dialect") && rest.length > 0)
      flags[arg === "--project" ? "project" : "dialect"] = rest.shift();
    else names.push(arg);
  }
  const [name] = names;
  if (name === undefined || names.length > 1 || name.startsWith("-")) return false;
  void reportingErrors(() => fire(name, flags));
  return true;
}
