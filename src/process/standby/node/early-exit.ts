// Runs in a Node standby. Shutting Node down takes as long as a small hook does, so the host is told the code first.
import { closeSync, readSync, writeSync } from "node:fs";
import { CONTROL_FD, PIPES_SHARED } from "../control.ts";

type Internals = typeof process & { reallyExit: unknown; moduleLoadList: string[]; _exiting?: boolean };

/** These hold ports, locks or buffers until the process is really gone. Any listening server loads `cluster`. */
const HOLDS_RESOURCES: RegExp = /^NativeModule (cluster|dgram|sqlite|worker_threads|inspector|trace_events|wasi)$/;
const IDLE_RESOURCES: RegExp = /^(PipeWrap|Timeout|Immediate|CloseReq)$/;

export function reportExitEarly(): void {
  const node = process as Internals;
  const { reallyExit, dlopen, kill, pid, moduleLoadList } = node;
  const [close, read, write] = [closeSync, readSync, writeSync];
  const loadedBefore = moduleLoadList.length;
  const message = Buffer.alloc(1);
  let hasAddon = false;

  const nothingFollows = (): boolean =>
    !hasAddon &&
    node.emit === emit &&
    node.reallyExit === reallyExit &&
    node.listenerCount("exit") === 0 &&
    node.getActiveResourcesInfo().every((resource) => IDLE_RESOURCES.test(resource)) &&
    !moduleLoadList.slice(loadedBefore).some((name) => HOLDS_RESOURCES.test(name));

  function report(code: number): void {
    try {
      const shared = moduleLoadList.includes("NativeModule child_process");
      if (shared) for (const fd of [1, 2]) close(fd);
      write(CONTROL_FD, shared ? `${code}${PIPES_SHARED}` : String(code));
      // Freeing this process would compete with the host for the CPU, so it waits until the host has its answer.
      read(CONTROL_FD, message);
      kill(pid, "SIGKILL");
    } catch {
      // The script closed one of these. The real exit code will do.
    }
  }

  // A listener would not know whether another had run before it and left work behind.
  function emit(this: unknown, ...args: unknown[]): boolean {
    const [event, code] = args;
    // After a crash, with code 1, Node has yet to print the error.
    if (event === "exit" && (code === 0 || code === 2) && node._exiting && nothingFollows()) report(code);
    return Reflect.apply(Object.getPrototypeOf(node).emit, this, args);
  }

  Object.defineProperty(node, "emit", { value: emit, writable: true, configurable: true });
  node.dlopen = (...args) => {
    hasAddon = true;
    dlopen(...args);
  };
  // Compiles it now.
  nothingFollows();
}
