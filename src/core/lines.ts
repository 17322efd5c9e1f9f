const NEWLINE: number = 0x0a;

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Delivers a last line that had no newline. */
  end(): void;
}

/** Splits bytes at LF. Unlike `readline`, it has a limit: a longer line is reported at once, and skipped to its end. */
export function splitLines(maxBytes: number, onLine: (line: string) => void, onTooLong: () => void): LineSplitter {
  let pieces: Buffer[] = [];
  let size = 0;

  function add(piece: Buffer): void {
    if (size > maxBytes) return;
    size += piece.length;
    // The caller may use its buffer again.
    pieces.push(Buffer.from(piece));
    if (size <= maxBytes) return;
    pieces = [];
    onTooLong();
  }

  function end(): void {
    const line = Buffer.concat(pieces).toString();
    pieces = [];
    size = 0;
    if (line !== "") onLine(line);
  }

  function push(chunk: Buffer): void {
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
      if (size === 0 && at > start && at - start <= maxBytes) {
        // Most lines arrive whole, and need no copy.
        onLine(chunk.toString("utf8", start, at));
      } else {
        add(chunk.subarray(start, at));
        end();
      }
      start = at + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
  }

  return { push, end };
}
