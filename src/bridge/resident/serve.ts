import { statSync } from "node:fs";
import { dirname } from "node:path";
import { runtimeFile } from "../../core/places.ts";
import type { HostReply } from "../../dialects/hosts/index.ts";
import type { Runtime } from "../../engine/runtime.ts";
import { answerRequest } from "../call/answer.ts";
import { readSavedRequest } from "../call/request.ts";
import { READ_AT_START } from "./pointer.ts";
import type { Caller } from "./slots.ts";

const HEARTBEAT_MS: number = 500;
const PROGRAM: string = runtimeFile("bridge-resident.cjs");

function buildOnDisk(): string {
  const stats = statSync(PROGRAM, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

const OWN_BUILD: string = buildOnDisk();

/** A line of numbers, then both streams. The dot keeps the body from being empty, which bash cannot read by length. */
function frameOf({ code, stderr, stdout }: HostReply): string {
  // A shell variable cannot hold NUL.
  const [first, second] = [stderr.replaceAll("\0", ""), stdout.replaceAll("\0", "")];
  const split = Buffer.byteLength(first);
  return `${code} ${split} ${1 + split + Buffer.byteLength(second)}\n.${first}${second}`;
}

/** Resolves to false if a new process might answer differently, as after an upgrade. The caller then goes cold. */
export async function serveCaller({ saved, pipe }: Caller, runtime: Runtime): Promise<boolean> {
  const gone = new AbortController();
  pipe.on("error", () => gone.abort());
  const heartbeat = setInterval(() => pipe.write("\n"), HEARTBEAT_MS);
  try {
    const read = buildOnDisk() === OWN_BUILD ? readSavedRequest(saved) : undefined;
    if (read?.runtimeDir !== dirname(PROGRAM)) return false;
    if (READ_AT_START.some((name) => read.request.env[name] !== process.env[name])) return false;
    const reply = await answerRequest(read.request, { runtime, signal: gone.signal });
    clearInterval(heartbeat);
    await new Promise((written) => pipe.write(frameOf(reply), written));
    return true;
  } finally {
    clearInterval(heartbeat);
    pipe.destroy();
  }
}
