// Runs in a Node standby. Node loads and compiles most of itself on first use, so this uses what hooks commonly do.
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { REHEARSAL_FD } from "./control.ts";

/** Loading these does nothing that a script could see. */
const PRELOADABLE: RegExp =
  /(?<=["'](?:node:)?)(?:assert|buffer|child_process|crypto|events|fs|fs\/promises|https?|module|os|path|readline|stream|stream\/consumers|tty|url|util)(?=["'])/g;
const ESM_SYNTAX: RegExp = /^(import|export)\b|\bimport\(/m;

export async function rehearse(script: string): Promise<void> {
  // Only read, as a hint. The script that runs is the one on disk when the event comes.
  const source = readFileSync(script, "utf8");
  const builtins = [...new Set(source.match(PRELOADABLE))].map((name) => `node:${name}`);
  const load = createRequire(__filename);
  for (const name of builtins) load(name);
  realpathSync(__filename);

  if (script.endsWith(".mjs") || ESM_SYNTAX.test(source)) {
    await import(new URL("node-rehearsal.mjs", load("node:url").pathToFileURL(__filename)).href);
    for (const name of builtins) await import(name);
  }

  // Closing a socket looks at process.stderr, and creating that would make the real descriptor non-blocking.
  const stderr = Object.getOwnPropertyDescriptor(process, "stderr") ?? {};
  Object.defineProperty(process, "stderr", { value: undefined });
  await rehearseStreams(load).finally(() => Object.defineProperty(process, "stderr", stderr));
}

async function rehearseStreams(load: NodeJS.Require): Promise<void> {
  const { Socket } = load("node:net") as typeof import("node:net");
  load("node:tty");
  const socket = new Socket({ fd: REHEARSAL_FD, allowHalfOpen: true });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  new console.Console(socket).log(JSON.stringify({ rehearsal: true }));
  let text = "";
  for await (const chunk of socket.setEncoding("utf8")) text += chunk;
  JSON.parse(text);
  await closed;
}
