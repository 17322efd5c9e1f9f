// Node loads and compiles most of itself on first use, so a standby with time to spare uses what the hook will.
import Module, { createRequire } from "node:module";
import { REHEARSAL_FD } from "../control.ts";
import { precompile, usePrecompiled } from "./precompile.ts";
import type { Survey } from "./survey.ts";
import { withV8Flag } from "./v8-flag.ts";

/** Loading these does nothing that a script could see. */
const PRELOADABLE: RegExp =
  /^(assert|buffer|child_process|crypto|events|fs|fs\/promises|https?|module|os|path|readline|stream|stream\/consumers|tty|url|util)$/;
const ESM_SYNTAX: RegExp = /^(import|export)\b|\bimport\(/m;
/** An event that comes meanwhile has to wait, so this is kept below what a cold start of such a script takes. */
const SURVEY_MS: number = 50;

const load: NodeJS.Require = createRequire(__filename);

export async function rehearse(script: string, survey: Survey): Promise<void> {
  await rehearseStreams();
  await rehearseLoading(script, survey);
  rehearseMain();
  collectGarbage();
}

/** Otherwise the hook may be the one to pay for collecting what the rehearsal left. */
function collectGarbage(): void {
  const { runInNewContext } = load("node:vm") as typeof import("node:vm");
  const collect = withV8Flag("--expose-gc", "--no-expose-gc", () => runInNewContext("gc") as (options: object) => void);
  // What survives twice is moved out of the young generation.
  collect({ type: "minor" });
  collect({ type: "minor" });
}

function rehearseMain(): void {
  const standIn = load.resolve("./node-rehearsal.cjs");
  for (let round = 0; round < 3; round++) {
    Module.runMain(standIn);
    delete load.cache[standIn];
  }
  delete process.mainModule;
}

async function rehearseStreams(): Promise<void> {
  const { Socket } = load("node:net") as typeof import("node:net");
  const socket = new Socket({ fd: REHEARSAL_FD });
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

async function rehearseLoading(script: string, survey: Survey): Promise<void> {
  const deadline = performance.now() + SURVEY_MS;
  let [files, usesEsm] = [0, script.endsWith(".mjs")];
  for (const [file, source] of survey.files(script)) {
    const isEsm = ESM_SYNTAX.test(source);
    usesEsm ||= isEsm;
    // For one small file, getting ready to compile costs more than it saves.
    if (!isEsm && (files > 0 || source.length > 4096)) precompile(file, source);
    files++;
    if (performance.now() > deadline) break;
  }
  usePrecompiled();

  const builtins = [...survey.builtins].filter((name) => PRELOADABLE.test(name)).map((name) => `node:${name}`);
  for (const name of builtins) load(name);
  if (!usesEsm) return;
  const { pathToFileURL } = load("node:url") as typeof import("node:url");
  const own = (name: string): string => new URL(name, pathToFileURL(__filename)).href;
  const modules = [own("node-rehearsal.mjs"), ...builtins];
  // Importing CommonJS needs a parser of its own.
  if (files > 1) modules.push(own("node-rehearsal.cjs"));
  for (const name of modules) await import(name);
}
