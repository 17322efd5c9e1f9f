import { resolve } from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { runCases } from "../cases.ts";
import { readCases } from "../cases-file.ts";
import { dryRun as planRun } from "../dry-run.ts";
import { testHook } from "../test-hook.ts";
import { showCases } from "../view/cases.ts";
import { showDryRun, showHookTest } from "../view/runs.ts";
import type { Invocation, Report } from "./command.ts";

const EXAMPLE: string = `Give an object, such as '{"tool_input":{"command":"ls"}}'.`;

function overridesOf(json: string = "{}"): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new UsageError(`The event's fields are not JSON: ${messageOf(error)}. ${EXAMPLE}`);
  }
  if (!isObject(value)) throw new UsageError(`The event's fields are not a JSON object. ${EXAMPLE}`);
  return value;
}

async function testCases({ args, hooks, session, signal, cwd }: Invocation, file: string): Promise<Report> {
  if (args.length > 0) throw new UsageError("--cases fires whole events, so it takes no hook. Give one or the other.");
  const data = await runCases(hooks, readCases(resolve(cwd, file)), { session, signal });
  return { data, show: (page) => showCases(page, data), failed: data.failed > 0 };
}

export async function test(call: Invocation): Promise<Report> {
  const { args, flags, hooks, session, signal } = call;
  if (flags.cases !== undefined) return testCases(call, flags.cases);
  const [selector, ...rest] = args;
  if (selector === undefined) throw new UsageError("Name the hook to test, or give --cases FILE.");
  const [event, json] = rest.length === 1 && rest[0]?.trimStart().startsWith("{") ? [undefined, rest[0]] : rest;
  const data = await testHook(hooks, selector, { event, overrides: overridesOf(json), session, signal });
  return { data, show: (page) => showHookTest(page, data), failed: data.run.answer.failure !== undefined };
}

export async function dryRun({ args: [event = "", json], flags, hooks, session, signal }: Invocation): Promise<Report> {
  const data = await planRun(hooks, event, { overrides: overridesOf(json), execute: flags.execute, session, signal });
  return { data, show: (page) => showDryRun(page, data) };
}
