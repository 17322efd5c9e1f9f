// Standard input and output by plain system calls, which spare the start-up cost of Node's streams.
// A descriptor that does not block is left to the stream after all.
import { readSync, writeSync } from "node:fs";
import { codeOf } from "../core/errors.ts";
import { MAX_EVENT_BYTES } from "../core/limits.ts";
import { eventTooLarge } from "../engine/firing.ts";

export async function readStdin(): Promise<Buffer> {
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

export function writeAll(name: "stdout" | "stderr", text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    // A Windows console needs the stream's own encoding.
    while (written < bytes.length && process.platform !== "win32")
      written += writeSync(name === "stdout" ? 1 : 2, bytes, written);
  } catch (error) {
    // The reader has gone, but the exit code must still tell the decision.
    if (codeOf(error) !== "EAGAIN") return;
  }
  if (written < bytes.length) process[name].on("error", () => {}).write(bytes.subarray(written));
}
