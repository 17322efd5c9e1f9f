// `node guard.mjs`: defineHook loads this when its caller is the main script. The module runs in this very process.
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { withDeadline } from "../handlers/deadline.ts";
import { divert, invoke, thrown } from "../handlers/module/invoke.ts";
import { FAREWELL_MS, MAX_LOG_CHARACTERS, type ModuleOutcome, withLog } from "../handlers/module/messages.ts";
import { answerAgent } from "./answer-agent.ts";

let started: boolean = false;

export function runStandalone(file: string): void {
  if (started) return;
  started = true;
  const { stdout, stderr } = process;
  const [print, complain, exit] = [stdout.write.bind(stdout), stderr.write.bind(stderr), process.exit.bind(process)];

  let log = "";
  const keep = (text: string): void => {
    log = (log + text).slice(0, MAX_LOG_CHARACTERS);
  };
  for (const stream of [stdout, stderr]) divert(stream, keep);
  // Either way of ending would leave the agent without an answer, and it would go ahead.
  const crashed = new Promise<ModuleOutcome>((resolve) => {
    process.on("uncaughtException", (error) => resolve(thrown("crashed", error)));
  });
  process.exit = (): never => {
    throw new Error("A hook returns its answer. It may not call process.exit.");
  };

  void answerAgent({
    name: basename(file),
    async call(event, payload, timeoutMs) {
      log = "";
      const outcome = (await withDeadline(timeoutMs, undefined, (signal) => {
        // The import gives the main script's own exports, once it has run to its end.
        const invoked = import(pathToFileURL(file).href).then((namespace) =>
          invoke(namespace, event, payload, { signal }),
        );
        return Promise.race([crashed, invoked]);
      })) as ModuleOutcome;
      return withLog(outcome, log);
    },
  }).then((reply) => {
    process.exitCode = reply.code;
    // The module's timers and sockets must not keep the agent waiting.
    complain(reply.stderr, () => print(reply.stdout, () => setTimeout(exit, FAREWELL_MS).unref()));
  });
}
