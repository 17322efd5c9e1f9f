// `hookrail exec`. The module gets a worker here too, so that nothing it prints or does can spoil the answer.
import { resolve } from "node:path";
import { missingModule, stampOf } from "../handlers/module/stamp.ts";
import { ModuleWorker } from "../handlers/module/worker.ts";
import { answerAgent, type CommandHook } from "./answer-agent.ts";

export async function execModule(file: string, options: Pick<CommandHook, "agent" | "timeoutMs">): Promise<void> {
  const [path, env] = [resolve(file), process.env];
  let worker: ModuleWorker | undefined;
  const reply = await answerAgent({
    ...options,
    name: file,
    async call(event, payload, timeoutMs) {
      if (stampOf(path) === undefined) return missingModule(path);
      if (!worker?.isCurrent()) worker = new ModuleWorker({ path, cwd: process.cwd(), env });
      return worker.run({ event, json: JSON.stringify(payload), env, timeoutMs, signal: undefined });
    },
  });
  process.stdout.write(reply.stdout);
  process.stderr.write(reply.stderr);
  process.exitCode = reply.code;
  await worker?.close();
}
