import { buffer } from "node:stream/consumers";
import type { HostReply } from "../../dialects/hosts/index.ts";
import { writeLaunchers } from "../machine.ts";
import { startResident } from "../resident/pointer.ts";
import { answerFailure, answerRequest } from "./answer.ts";
import { readSavedRequest, requestOf } from "./request.ts";

/**
 * Answers one call in this process. Stdin is the host's payload, or the request that the client had saved for a
 * resident. After the installed command's arguments, the client gives the pointer file of the resident that it missed.
 */
export async function answerCold(args: readonly string[]): Promise<void> {
  const input = await buffer(process.stdin);
  const { cwd, env, payload } = readSavedRequest(input)?.request ?? {
    cwd: process.cwd(),
    env: process.env,
    payload: input,
  };
  const request = requestOf(args, { cwd, env, payload });
  const stop = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => stop.abort());
  // Node would exit with 1, which lets the tool run, and the portable command has no shell to make up for that.
  const crashed = new Promise<HostReply>((resolve) => {
    process.on("uncaughtException", (error) => {
      resolve(answerFailure(request, error));
      stop.abort();
    });
  });
  const { stdout, stderr, code } = await Promise.race([crashed, answerRequest(request, { signal: stop.signal })]);
  process.stderr.write(stderr);
  process.stdout.write(stdout);
  process.exitCode = code;
  const pointer = args[4];
  try {
    if (pointer) startResident(pointer);
  } catch {
    // With a home that cannot be written to, every call is cold.
  }
}

/** For a machine that has hookrail but has never run `install`. The launcher that this leaves makes later calls fast. */
export async function answerFirstCall(args: readonly string[]): Promise<void> {
  await answerCold(args);
  try {
    writeLaunchers(process.env);
  } catch {
    // Without them the next call is only slower.
  }
}
