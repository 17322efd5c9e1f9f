// A worker's end of the channel.
import { Socket, type SocketConstructorOpts } from "node:net";
import { splitLines } from "../../core/lines.ts";
import { CHANNEL_FD } from "./messages.ts";
import { sendText } from "./send-text.ts";

export interface HostChannel {
  send(line: string): void;
  /** Calls back once everything has been sent. */
  flush(then: () => void): void;
  close(): void;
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
    // Windows allows no direct write to an overlapped pipe.
    send: (line) => sendText(socket, process.platform === "win32" ? undefined : CHANNEL_FD, `${line}\n`),
    flush: (then) => void socket.write("", then),
    close: () => void socket.destroy(),
  };
}
