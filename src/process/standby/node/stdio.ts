// Creating process.stdin and its kin is slow, but it also makes their descriptors non-blocking, which would break
// a script's `readFileSync(0)`. So they are created ahead, and that effect is put off until the script asks for one.
// For stdin it is put off until the stream is read: a standby gets there while a large event is still being written.
type Name = "stdin" | "stdout" | "stderr";

interface Pipe {
  _handle?: { setBlocking(blocking: boolean): void; ref(): void; unref(): void; readStart(): number };
}

const NAMES: readonly Name[] = ["stdin", "stdout", "stderr"];

/** Returns the function that hides them. Parts of Node look at process.stderr as they load, so it is called last. */
export function createStdio(): () => void {
  const streams = NAMES.map((name) => [name, process[name] as Pipe] as const);
  return () => {
    for (const [name, stream] of streams) hideUntilUsed(name, stream);
  };
}

function hideUntilUsed(name: Name, stream: Pipe): void {
  const original = Object.getOwnPropertyDescriptor(process, name) ?? {};
  const setUsed = (used: boolean): void => {
    if (used && name === "stdin") unblockOnRead(stream);
    else stream._handle?.setBlocking(!used);
    stream._handle?.[used ? "ref" : "unref"]();
  };
  setUsed(false);
  Object.defineProperty(process, name, {
    get() {
      Object.defineProperty(process, name, original);
      setUsed(true);
      return stream;
    },
  });
}

/** The same for stdin alone, where there is no time to create it ahead. */
export function keepStdinBlocking(): void {
  const original = Object.getOwnPropertyDescriptor(process, "stdin") ?? {};
  Object.defineProperty(process, "stdin", {
    get() {
      Object.defineProperty(process, "stdin", original);
      const stream = process.stdin as Pipe;
      stream._handle?.setBlocking(true);
      unblockOnRead(stream);
      return stream;
    },
  });
}

function unblockOnRead({ _handle: handle }: Pipe): void {
  if (!handle) return;
  const { readStart } = handle;
  handle.readStart = () => {
    handle.setBlocking(false);
    return readStart.call(handle);
  };
}
