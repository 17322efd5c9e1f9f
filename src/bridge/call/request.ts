import { UsageError } from "../../core/errors.ts";
import type { Environment } from "../../core/places.ts";
import { HOST_NAMES, type HostName } from "../../dialects/hosts/index.ts";

/** One run of the installed command. */
export interface Request {
  host: HostName;
  hostEvent: string;
  /** How long the hooks may take before the host has to be answered. */
  seconds: number;
  /** Whose settings hold the entry. Given only for a host that runs identical entries twice. */
  scope: string;
  cwd: string;
  /** The host's environment, as it came. */
  env: Environment;
  payload: Buffer;
}

const FORMAT: string = "hookrail-request-1\0";

/** From the installed command's arguments: HOST EVENT SECONDS [SCOPE]. */
export function requestOf(args: readonly string[], rest: Pick<Request, "cwd" | "env" | "payload">): Request {
  const [name, hostEvent, seconds, scope = ""] = args;
  const host = HOST_NAMES.find((known) => known === name);
  if (!host || !hostEvent || Number.isNaN(Number(seconds))) {
    throw new UsageError(
      "The bridge takes an agent, an event and a number of seconds. `hookrail install` writes them.",
    );
  }
  return { host, hostEvent, seconds: Number(seconds), scope, ...rest };
}

/** A request as the client saves it: words and variables, each ended by NUL, then the payload, which as JSON has none. */
export function readSavedRequest(saved: Buffer): { runtimeDir: string; request: Request } | undefined {
  if (saved.toString("utf8", 0, FORMAT.length) !== FORMAT) return undefined;
  const end = saved.lastIndexOf(0);
  const [runtimeDir = "", cwd = "", ...words] = saved.toString("utf8", FORMAT.length, end).split("\0");
  const env: Record<string, string> = {};
  for (const variable of words.slice(4)) {
    const equals = variable.indexOf("=");
    if (equals > 0) env[variable.slice(0, equals)] = variable.slice(equals + 1);
  }
  return { runtimeDir, request: requestOf(words.slice(0, 4), { cwd, env, payload: saved.subarray(end + 1) }) };
}
