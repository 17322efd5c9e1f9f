// Runs in a Node standby. Shutting Node down takes as long as a small hook does, so the host is told the code first.
import { closeSync, readSync, writeSync } from "node:fs";
import { CONTROL_FD } from "./control.ts";

type Internals = typeof process & { reallyExit: unknown; moduleLoadList: string[] };

/** These hold ports, locks or buffers until the process is really gone. Any listening server loads `cluster`. */
const HOLDS_RESOURCES: RegExp = /^NativeModule (cluster|dgram|sqlite|worker_threads|inspector|trace_events|wasi|v8)$/;
const IDLE_RESOURCES: RegExp = /^(PipeWrap|Timeout|Immediate|CloseReq)$/;

export function reportExitEarly(): void {
  const node = process as Internals;
  const { emit, reallyExit, dlopen, kill, pid, moduleLoadList } = node;
  const [close, read, write] = [closeSync, readSync, writeSync];
  const loadedBefore = moduleLoadList.length;
  let hasAddon = false;
  node.dlopen = (...args) => {
    hasAddon = true;
    dlopen(...args);
  };

  const nothingFollows = (): boolean =>
    !hasAddon &&
    node.emit === emit &&
    node.reallyExit === reallyExit &&
    node.listenerCount("exit") === 1 &&
    node.getActiveResourcesInfo().every((resource) => IDLE_RESOURCES.test(resource)) &&
    !moduleLoadList.slice(loadedBefore).some((name) => HOLDS_RESOURCES.test(name));

  const message = Buffer.alloc(1);
  for (let round = 0; round < 2; round++) nothingFollows();
  node.on("exit", (code) => {
    // After a crash, with code 1, Node has yet to print the error.
    if ((code !== 0 && code !== 2) || !(node as { _exiting?: boolean })._exiting || !nothingFollows()) return;
    try {
      close(1);
      close(2);
      write(CONTROL_FD, String(code));
      // Freeing this process would compete with the host for the CPU, so it waits until the host has its answer.
      read(CONTROL_FD, message);
      kill(pid, "SIGKILL");
    } catch {
      // The script closed one of these itself. The real exit code will do.
    }
  });
}
