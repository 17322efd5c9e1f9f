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

function onFirstUse(name: Name, act: (stream: Pipe) => void): void {
  const original = Object.getOwnPropertyDescriptor(process, name) ?? {};
  Object.defineProperty(process, name, {
    get() {
      Object.defineProperty(process, name, original);
      act(process[name] as Pipe);
      return process[name];
    },
  });
}

function hideUntilUsed(name: Name, stream: Pipe): void {
  stream._handle?.setBlocking(true);
  stream._handle?.unref();
  onFirstUse(name, () => {
    if (name === "stdin") unblockOnRead(stream);
    else stream._handle?.setBlocking(false);
    stream._handle?.ref();
  });
}

/** The same for stdin alone, where there is no time to create it ahead. */
export function keepStdinBlocking(): void {
  onFirstUse("stdin", (stream) => {
    stream._handle?.setBlocking(true);
    unblockOnRead(stream);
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
