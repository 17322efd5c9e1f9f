// `hookrail fire`. Hosts call it for every event, so it is bundled alone and loads little.
import { readSync } from "node:fs";
import { parseEventName } from "../core/check-event.ts";
import { codeOf, messageOf, UsageError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { MAX_EVENT_BYTES } from "../core/limits.ts";
import { goesOn, type Verdict } from "../core/verdict.ts";
import { checkLimits, eventTooLarge } from "../engine/firing.ts";
import { fireOnce } from "../fire-once.ts";
import { type CommonFlags, loadOptionsOf, printJson, printLine } from "./shared.ts";

/** Plain reads spare the start-up cost of a stream, which takes over if stdin does not block. */
async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const keep = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_EVENT_BYTES) throw eventTooLarge();
    chunks.push(chunk);
  };
  try {
    for (let length = -1; length !== 0; ) {
      const buffer = Buffer.allocUnsafe(64 * 1024);
      length = readSync(0, buffer);
      keep(buffer.subarray(0, length));
    }
  } catch (error) {
    if (codeOf(error) === "EAGAIN") for await (const chunk of process.stdin) keep(chunk);
    else if (codeOf(error) !== "EOF") throw error;
  }
  return Buffer.concat(chunks);
}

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
  if (flags.json) printJson(verdict);
  else {
    printLine(describe(verdict, fields).join("\n"));
    for (const { message } of verdict.warnings) printLine(`warning: ${message}`, process.stderr);
  }
  if (verdict.reason !== undefined) printLine(verdict.reason, process.stderr);
}
