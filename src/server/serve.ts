// `hookrail serve`: loads the hooks, runs one of the two servers until it is told to stop, and cleans up.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import * as v from "valibot";
import type { Diagnostic } from "../core/diagnostic.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { tryParseJson } from "../core/json.ts";
import type { HostTools } from "../core/tool-names.ts";
import type { Hooks, LoadOptions } from "../engine/api.ts";
import { loadHooks } from "../load.ts";

const TOKEN_VARIABLE: string = "HOOKRAIL_SERVE_TOKEN";
const SHUTDOWN_GRACE_MS: number = 10_000;

export interface HttpSettings {
  host: string;
  port: number;
  tokenFile?: string;
  sessionIdleMs: number;
}

type Report = (line: string) => void;

export function parseHostTools(text: string): HostTools {
  const mapping = v.strictObject({ tool: v.string(), args: v.optional(v.record(v.string(), v.string())) });
  const parsed = v.safeParse(v.record(v.string(), v.union([v.string(), mapping])), tryParseJson(text));
  if (parsed.success) return parsed.output;
  throw new UsageError(
    '--tools takes JSON such as {"sh":"shell","save":{"tool":"write_file","args":{"to":"file_path"}}}.',
  );
}

/** Takes the token out of the environment, so that no hook inherits it. */
async function takeToken(file: string | undefined): Promise<string> {
  const token = (file === undefined ? process.env[TOKEN_VARIABLE] : await readFile(file, "utf8"))?.trim() ?? "";
  delete process.env[TOKEN_VARIABLE];
  if (/^[!-~]{16,}$/.test(token)) return token;
  throw new UsageError(
    `--http needs a token of 16 or more ASCII characters, without spaces, in ${TOKEN_VARIABLE} or --token-file. Make one with: openssl rand -hex 32`,
  );
}

/** A second signal of the same kind ends the process at once. */
async function withHooks(
  options: LoadOptions,
  serve: (hooks: Hooks, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const hooks = await loadHooks({ ...options, standbys: true });
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  try {
    await serve(hooks, stop.signal);
  } finally {
    await hooks.close();
  }
}

export async function runStdioServer(options: LoadOptions): Promise<void> {
  const { serveStdio } = await import("./stdio.ts");
  await withHooks(options, (hooks, stop) => serveStdio(hooks, process.stdin, process.stdout, stop));
}

function reportState(hooks: Hooks, diagnostics: readonly Diagnostic[], report: Report): void {
  for (const { file, line, column, severity, message } of diagnostics)
    report(`${file}:${line}:${column} ${severity}: ${message}`);
  const listed = hooks.inspect().hooks;
  const active = listed.filter(({ status }) => status === "active").length;
  report(`Hooks active: ${active} of ${listed.length}.${active < listed.length ? " `hookrail check` says why." : ""}`);
}

export async function runHttpServer(options: LoadOptions, settings: HttpSettings, report: Report): Promise<void> {
  const token = await takeToken(settings.tokenFile);
  const { startService } = await import("./http.ts");
  await withHooks(options, async (hooks, stop) => {
    const stopped = once(stop, "abort");
    const service = await startService(hooks, { ...settings, token, report });
    process.on("SIGHUP", () => {
      hooks.reload().then(
        (diagnostics) => reportState(hooks, diagnostics, report),
        (error: unknown) => report(`Could not reload: ${messageOf(error)}`),
      );
    });
    reportState(hooks, hooks.diagnostics, report);
    report(`Listening on ${service.url}`);
    await stopped;
    await service.close(SHUTDOWN_GRACE_MS);
  });
}
