// The ways in for programs that cannot import the library.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { A_MEGABYTE, inputsWith } from "../lib/measure.mjs";
import { BIN, denies, guards } from "../lib/place.mjs";

const GUARD = guards("node guards/guard.cjs");
const UNMATCHED = [{ ...GUARD[0], matcher: "write_file" }];

function nodeProgram(name, args, { project, env }) {
  return {
    name,
    async fire(fields) {
      const child = spawn(process.execPath, args, { cwd: project, env, stdio: ["pipe", "ignore", "ignore"] });
      child.stdin.on("error", () => {}).end(JSON.stringify(fields));
      const [code] = await once(child, "exit");
      if (code !== 0 && code !== 2) throw new Error(`${name} exited ${code}`);
      return code === 2;
    },
  };
}

async function server({ project, env, onEnd }) {
  const child = spawn(process.execPath, [BIN, "serve"], { cwd: project, env, stdio: ["pipe", "pipe", "inherit"] });
  onEnd(() => child.stdin.end() && once(child, "exit"));
  let [lastId, settle] = [0, () => {}];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const reply = JSON.parse(line);
    if (reply.id === lastId) settle(reply);
  });
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params })}\n`);
    const { result, error } = await new Promise((resolve) => {
      settle = resolve;
    });
    if (error) throw new Error(error.message);
    return result;
  }
  const { session } = await request("open", {});
  return {
    name: "hookrail serve",
    fire: (fields) => request("fire", { session, event: "BeforeTool", fields, echoInput: false }).then(denies),
  };
}

function fireRow(name, groups, inputs, targets, baseline) {
  return {
    name,
    inputs,
    modes: { paced: targets },
    scale: 0.6,
    asMultiple: true,
    async setUp(place) {
      place.configure(groups);
      const peer = baseline ? nodeProgram(`node ${baseline.join(" ")}`, baseline, place) : await place.peer(groups);
      return { ours: nodeProgram("hookrail fire", [BIN, "fire", "BeforeTool"], place), peer };
    },
  };
}

function serveRow(name, inputs) {
  return {
    name,
    inputs,
    modes: { paced: {}, burst: { floor: 0.95, goal: 1.5 } },
    scale: 0.6,
    async setUp(place) {
      place.configure(GUARD);
      return { ours: await server(place), peer: await place.peer(GUARD) };
    },
  };
}

const passing = (more) => inputsWith(more).map(({ fields }) => ({ fields, denied: false }));

export default [
  fireRow("`fire`, no matching hook", UNMATCHED, passing(), { floor: 2.2, goal: 1.5 }, ["-e", "0"]),
  fireRow("`fire`, no matching hook, 1 MB event", UNMATCHED, passing(A_MEGABYTE), {}, ["-e", "0"]),
  fireRow("`fire`, Node guard", GUARD, inputsWith(), {}),
  fireRow("`fire`, Node guard, 1 MB event", GUARD, inputsWith(A_MEGABYTE), {}),
  serveRow("`serve`, Node guard", inputsWith()),
  serveRow("`serve`, Node guard, 1 MB event", inputsWith(A_MEGABYTE)),
];
