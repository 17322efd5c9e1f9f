// A worker's end of the channel. After a pause, passing through Node's streams takes longer than most handlers do.
import { writeSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { splitLines } from "../../core/lines.ts";
import { CHANNEL_FD } from "./messages.ts";

export interface HostChannel {
  send(line: string): void;
  /** Calls back once everything has been sent. */
  flush(then: () => void): void;
  close(): void;
}

/** How many of the bytes the descriptor took without waiting. Windows allows no such write to an overlapped pipe. */
function writeAtOnce(bytes: Buffer): number {
  try {
    return process.platform === "win32" ? 0 : writeSync(CHANNEL_FD, bytes);
  } catch {
    return 0;
  }
}

export function openHostChannel(onLine: (line: string) => void, onEnd: () => void): HostChannel {
  const lines = splitLines(Infinity, onLine, onEnd);
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const callback = (length: number): boolean => {
    lines.push(buffer.subarray(0, length));
    return true;
  };
  const socket = new Socket({ fd: CHANNEL_FD, onread: { buffer, callback } } as SocketConstructorOpts);
  socket.on("end", onEnd).on("error", onEnd).resume();
  return {
    send(line) {
      // Once closed, the descriptor's number may belong to one of the module's files.
      if (socket.destroyed) return;
      const bytes = Buffer.from(`${line}\n`);
      const written = socket.writableLength === 0 ? writeAtOnce(bytes) : 0;
      if (written < bytes.length) socket.write(bytes.subarray(written));
    },
    flush: (then) => void socket.write("", then),
    close: () => void socket.destroy(),
  };
}
