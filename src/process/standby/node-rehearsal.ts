// Runs in a Node standby. Node loads and compiles most of itself on first use, so this uses what hooks commonly do.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { REHEARSAL_FD } from "./control.ts";

/** Loading these does nothing that a script could see. */
const PRELOADABLE: RegExp =
  /(?<=["'](?:node:)?)(?:assert|buffer|child_process|crypto|events|fs|fs\/promises|https?|module|os|path|readline|stream|stream\/consumers|tty|url|util)(?=["'])/g;
const ESM_SYNTAX: RegExp = /^(import|export)\b|\bimport\(/m;

const load: NodeJS.Require = createRequire(__filename);

export async function rehearse(script: string): Promise<void> {
  // Parts of Node look at process.stderr as they load, and creating it would make the real descriptor non-blocking.
  const stderr = Object.getOwnPropertyDescriptor(process, "stderr") ?? {};
  Object.defineProperty(process, "stderr", { value: {} });
  try {
    await rehearseStreams();
    await rehearseLoading(script);
  } finally {
    Object.defineProperty(process, "stderr", stderr);
  }
}

async function rehearseStreams(): Promise<void> {
  const { Socket } = load("node:net") as typeof import("node:net");
  const socket = new Socket({ fd: REHEARSAL_FD, allowHalfOpen: true });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  try {
    new console.Console(socket).log(JSON.stringify({ rehearsal: true }));
    let text = "";
    for await (const chunk of socket.setEncoding("utf8")) text += chunk;
    JSON.parse(text);
  } finally {
    socket.destroy();
    await closed;
  }
}

async function rehearseLoading(script: string): Promise<void> {
  // Only read, as a hint. The script that runs is the one on disk when the event comes.
  const source = readFileSync(script, "utf8");
  const builtins = [...new Set(source.match(PRELOADABLE))].map((name) => `node:${name}`);
  for (const name of builtins) load(name);
  if (!script.endsWith(".mjs") && !ESM_SYNTAX.test(source)) return;
  await import(new URL("node-rehearsal.mjs", load("node:url").pathToFileURL(__filename)).href);
  for (const name of builtins) await import(name);
}
