// Hooks that are already running when their event comes: modules and HTTP services.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { guards } from "../lib/place.mjs";

const OWN_FILE = { file: ".hookrail/settings.json" };
const only = (hook) => [{ matcher: "run_shell_command", hooks: [hook] }];

/** The least that a client can do: send the event, and parse the reply. */
function bareClient(place, port) {
  const agent = new Agent({ keepAlive: true });
  place.onEnd(() => agent.destroy());
  const options = { host: "127.0.0.1", port, method: "POST", agent, headers: { "content-type": "application/json" } };
  const fire = (fields) =>
    new Promise((resolve, reject) => {
      const read = (response) => {
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk));
        response.on("end", () => resolve(JSON.parse(Buffer.concat(chunks)).decision === "deny"));
      };
      request(options, read).on("error", reject).end(JSON.stringify(fields));
    });
  return { name: "node:http", fire };
}

export default [
  {
    name: "Module hook, against the same guard as a script",
    modes: { paced: { floor: 30, goal: 50 }, burst: {} },
    setUp: async (place) => ({
      ours: await place.library(only({ type: "module", path: "guards/module.ts" }), OWN_FILE),
      peer: await place.peer(guards("node guards/guard.cjs")),
    }),
  },
  {
    name: "HTTP hook, against a bare keep-alive request",
    modes: { paced: { floor: 1.5 }, burst: {} },
    asMultiple: true,
    scale: 3,
    async setUp(place) {
      const server = spawn(process.execPath, ["guards/service.mjs"], { cwd: place.project, env: place.env });
      place.onEnd(() => server.kill());
      const port = Number(await once(server.stdout, "data"));
      const ours = await place.library(only({ type: "http", url: `http://127.0.0.1:${port}/` }), OWN_FILE);
      return { ours, peer: bareClient(place, port) };
    },
  },
];
