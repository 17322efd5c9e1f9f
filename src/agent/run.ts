// The reference agent: small, and there so that hooks can be tried for real.
import { basename, extname } from "node:path";
import { UsageError } from "../core/errors.ts";
import { asText } from "../core/json.ts";
import type { Hooks } from "../engine/api.ts";
import { describeModelError, resolveModel } from "../handlers/prompt/model.ts";
import { printEvent } from "../lifecycle/host.ts";
import { HookBlock } from "../lifecycle/index.ts";
import { Controller, type Response } from "./controller.ts";
import { converse } from "./interactive.ts";
import { readLibrary } from "./library.ts";
import { readMarkdown } from "./markdown.ts";
import { Terminal } from "./terminal.ts";
import { findSession } from "./transcript.ts";

export interface RunOptions {
  /** With neither this nor `task`, the run is interactive. */
  prompt?: string;
  /** A Markdown file. */
  task?: string;
  yolo?: boolean;
  model?: string;
  /** The start of a session's id, or true for the latest. */
  resume?: string | true;
  compactAt: number;
  idleAfter: number;
  signal: AbortSignal;
}

export interface RunResult {
  sessionId: string;
  response?: Response;
  block?: HookBlock;
}

interface Task {
  id: string;
  title: string;
  prompt: string;
}

function readTask(file: string): Task {
  const { fields, body } = readMarkdown(file);
  if (body === "") throw new UsageError(`The task file ${file} does not say what to do.`);
  const id = String(fields.id ?? basename(file, extname(file)));
  return { id, title: asText(fields.title) ?? /^#+ +(.+)/.exec(body)?.[1] ?? id, prompt: body };
}

/** The prompt, then whatever `asyncRewake` hooks wake the agent for. */
async function answer(controller: Controller, first: Promise<Response>, signal: AbortSignal): Promise<Response> {
  let response = await first;
  const { conversation } = controller;
  for (;;) {
    const wake = await conversation.lifecycle.nextWake({ signal });
    if (wake === undefined) return response;
    response = { from: "model", text: await conversation.send(wake, signal) };
  }
}

async function runTask(controller: Controller, task: Task, signal: AbortSignal): Promise<Response> {
  const { conversation } = controller;
  const work = async (): Promise<string> => {
    const first = conversation.send(task.prompt, signal).then((text): Response => ({ from: "model", text }));
    return (await answer(controller, first, signal)).text;
  };
  return { from: "model", text: await conversation.lifecycle.task(task, work, { signal }) };
}

export async function runAgent(hooks: Hooks, options: RunOptions): Promise<RunResult> {
  const { prompt, resume, signal, compactAt, yolo = false } = options;
  const task = options.task === undefined ? undefined : readTask(options.task);
  const model = options.model || hooks.env.OPENAI_MODEL;
  // A missing model is reported before any hook runs. Most slash commands need none.
  if (!prompt?.trimStart().startsWith("/")) await resolveModel({ name: model, env: hooks.env });
  const terminal = prompt === undefined && !task ? new Terminal() : undefined;
  const screen = terminal ?? { onEvent: printEvent };
  const library = readLibrary(hooks, (message) =>
    screen.onEvent({ type: "warning", code: "unreadable-file", message }),
  );
  const resumed = resume === undefined ? undefined : findSession(hooks, resume === true ? "" : resume);
  const controller = new Controller({ hooks, model, library, screen, yolo, compactAt }, resumed);
  const result = (more: Partial<RunResult>): RunResult => ({
    sessionId: controller.conversation.lifecycle.session.id,
    ...more,
  });
  try {
    await controller.conversation.start(resumed ? "resume" : "startup", signal);
    if (task) return result({ response: await runTask(controller, task, signal) });
    if (!terminal)
      return result({ response: await answer(controller, controller.submit(prompt ?? "", signal), signal) });
    await converse(controller, terminal, options.idleAfter * 1000, signal);
    return result({});
  } catch (error) {
    if (error instanceof HookBlock) return result({ block: error });
    throw error instanceof UsageError ? error : new Error(describeModelError(error, hooks.env));
  } finally {
    await controller.conversation.end(
      signal.aborted ? "other" : terminal && !controller.done ? "prompt_input_exit" : "exit",
    );
  }
}
