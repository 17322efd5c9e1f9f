// What every command has in common.
import type { Command } from "commander";
import { parseDialects } from "../config/dialect-names.ts";
import { messageOf } from "../core/errors.ts";
import { inert, inertJson } from "../core/text.ts";
import type { LoadOptions } from "../engine/api.ts";

export interface CommonFlags {
  project?: string;
  dialect?: string;
  json?: boolean;
}

/** A subcommand with the flags that all of them take. */
export function addCommand(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("--project <dir>", "the project (default: the git root, else the working directory)")
    .option("--dialect <names>", "dialects to load beside our own, comma-separated (default: all)")
    .option("--json", "print JSON");
}

/** Standbys are off, as most commands end before one could serve. */
export function loadOptionsOf(flags: CommonFlags): LoadOptions {
  return {
    projectDir: flags.project,
    dialects: flags.dialect === undefined ? "all" : parseDialects(flags.dialect),
    standbys: false,
  };
}

export function printJson(value: unknown): void {
  process.stdout.write(`${inertJson(value, process.stdout.isTTY ? 2 : undefined)}\n`);
}

export function printLine(text: string, stream: NodeJS.WritableStream = process.stdout): void {
  stream.write(`${inert(text)}\n`);
}

/** Ends with a message and exit code 1, never a stack trace. */
export async function reportingErrors(work: () => Promise<unknown>): Promise<void> {
  // The AI SDK would print its warnings on stdout, which belongs to the command's result.
  Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
  try {
    await work();
  } catch (error) {
    printLine(`hookrail: ${messageOf(error)}`, process.stderr);
    process.exitCode = 1;
  }
}
