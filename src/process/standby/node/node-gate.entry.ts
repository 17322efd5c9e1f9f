// Loaded with --require, before Node has resolved or read the hook's script. Waits for the host, then lets it run.
import { readSync, writeSync } from "node:fs";
import Module from "node:module";
import { CONTROL_FD, GO, STALE } from "../control.ts";
import { reportExitEarly } from "./early-exit.ts";
import { rehearse } from "./rehearsal.ts";
import { createStdio, keepStdinBlocking } from "./stdio.ts";
import { Survey } from "./survey.ts";

/** These call `Module.runMain` for the script, so replacing it holds the script back while the event loop turns. */
const HOLDS_MAIN: boolean = /^(18|2[0-4])\./.test(process.versions.node);

/** Blocks until the host speaks. True for "go", false for "rehearse". */
function hearsGo(): boolean {
  const message = Buffer.alloc(2);
  if (readSync(CONTROL_FD, message) === 0) process.exit(0);
  return message.includes(GO);
}

function waitForGo(): void {
  while (!hearsGo());
}

/** Makes the clocks that count from the start of the process leave out the wait. */
function withoutTheWait(wait: () => void): void {
  const [uptime, now, timeOrigin] = [process.uptime, performance.now.bind(performance), performance.timeOrigin];
  let waitedMs = 0;
  process.uptime = () => uptime() - waitedMs / 1000;
  Object.defineProperties(performance, {
    now: { value: () => now() - waitedMs, writable: true, configurable: true },
    timeOrigin: { get: () => timeOrigin + waitedMs, configurable: true },
  });
  const since = now();
  wait();
  waitedMs = now() - since;
}

function decline(): void {
  writeSync(CONTROL_FD, STALE);
  process.exit(1);
}

function prepareAndWait(): void {
  const hideStdio = createStdio();
  const wait = (): void => {
    hideStdio();
    reportExitEarly();
    withoutTheWait(waitForGo);
  };
  const inline = process.execArgv.some((flag) => flag === "-e" || flag === "--eval");
  if (HOLDS_MAIN && !inline) rehearseBefore(wait);
  else wait();
}

function rehearseBefore(wait: () => void): void {
  const [{ runMain }, survey] = [Module, new Survey()];
  Module.runMain = (main) => {
    Module.runMain = runMain;
    // From a task of its own, so that the script's ticks and promises run in their usual order.
    const proceed = (): void =>
      void setImmediate(() => {
        survey.isCurrent(); // Compiles the check.
        wait();
        if (survey.isCurrent()) runMain(main);
        else decline();
      });
    rehearse(process.argv[1] ?? "", survey).then(proceed, proceed);
  };
}

delete require.cache[__filename];
process.execArgv.splice(0, 2);
// A Worker loads this file again, with the variable gone.
if (process.env.HOOKRAIL_GATE) {
  delete process.env.HOOKRAIL_GATE;
  if (hearsGo()) {
    keepStdinBlocking();
    reportExitEarly();
  } else prepareAndWait();
}
