import { writeSync } from "node:fs";
import type { Socket } from "node:net";

function writeAtOnce(fd: number, bytes: Buffer): number {
  try {
    return writeSync(fd, bytes);
  } catch {
    // The stream waits if it is full, and reports any other error.
    return 0;
  }
}

/**
 * Writes straight to the socket's descriptor, if one is given, as much as it takes without waiting. After a pause,
 * passing through Node's streams takes longer than most handlers do.
 */
export function sendText(socket: Socket, fd: number | undefined, text: string): void {
  // Once closed, the descriptor's number may belong to some other file.
  if (!socket.writable) return;
  const bytes = Buffer.from(text);
  const written = fd !== undefined && socket.writableLength === 0 ? writeAtOnce(fd, bytes) : 0;
  if (written < bytes.length) socket.write(bytes.subarray(written));
}
