// The process that stays between calls, with its standbys. Arguments: POINTER [IDLE_MS].
// Its folder is its owner's alone, and that is all the access control there is.
import { mkdtempSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { MAX_TIMEOUT_MS } from "../../core/limits.ts";
import { createRuntime } from "../../engine/runtime.ts";
import { residentDirOf, takeOver } from "./pointer.ts";
import { serveCaller } from "./serve.ts";
import { holdOpen, makePipes, Slots } from "./slots.ts";

const IDLE_MS: number = 900_000;
const WATCH_MS: number = 1000;

async function reside(pointer: string, idleMs: number): Promise<void> {
  const dir = mkdtempSync(join(dirname(pointer), `${process.pid}-`));
  process.on("exit", () => {
    if (residentDirOf(pointer) === dir) rmSync(pointer, { force: true });
    rmSync(dir, { recursive: true, force: true });
  });
  const runtime = createRuntime({ standbys: true, journal: true });
  const slots = new Slots(dir);
  await Promise.all([makePipes([join(dir, "door")]), slots.fill()]);

  let [busy, lastCall, retired] = [0, Date.now(), false];
  const retire = (): void => {
    retired = true;
  };
  const door = new Socket({ fd: holdOpen(join(dir, "door")), writable: false });
  createInterface({ input: door }).on("line", (name: string) => {
    const caller = slots.take(name);
    if (!caller) return;
    busy++;
    void serveCaller(caller, runtime)
      .then((served) => (served ? slots.fill() : retire()))
      .catch(retire)
      .finally(() => {
        busy--;
        lastCall = Date.now();
      });
  });
  takeOver(pointer, dir);

  const watch = setInterval(() => {
    if (busy > 0) return;
    if (!retired && residentDirOf(pointer) === dir && Date.now() - lastCall < idleMs) return slots.sweep();
    clearInterval(watch);
    door.destroy();
    rmSync(dir, { recursive: true, force: true });
    // Background hooks have their own timeouts.
    void runtime.close(MAX_TIMEOUT_MS).finally(() => process.exit());
  }, WATCH_MS);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => process.exit());
}

const [pointer = "", idleMs]: string[] = process.argv.slice(2);
void reside(pointer, Number(idleMs ?? IDLE_MS));
