// JSON-RPC 2.0, one message a line.
import type { Readable, Writable } from "node:stream";
import {
  createJSONRPCErrorResponse,
  createJSONRPCNotification,
  JSONRPCErrorCode,
  type JSONRPCRequest,
} from "json-rpc-2.0";
import { isObject, tryParseJson } from "../core/json.ts";
import { inMib, MAX_EVENT_BYTES } from "../core/limits.ts";
import { splitLines } from "../core/lines.ts";
import type { Hooks } from "../engine/api.ts";
import { createRpc } from "./rpc-methods.ts";

const ORPHAN_CHECK_MS: number = 200;

const invalid = (message: string): unknown =>
  createJSONRPCErrorResponse(null, JSONRPCErrorCode.InvalidRequest, message);

/** Resolves when the input has ended and all of it is answered. `stop` aborts what is still running. */
export async function serveStdio(hooks: Hooks, input: Readable, output: Writable, stop: AbortSignal): Promise<void> {
  const answering = new Set<Promise<void>>();
  const send = (message: unknown): void => void output.write(`${JSON.stringify(message)}\n`);
  const { server, abortAll } = createRpc(hooks, {
    notify: (method, params) => send(createJSONRPCNotification(method, params)),
    shutDown,
  });
  let giveUp = (): void => {};
  const givenUp = new Promise<void>((resolve) => {
    giveUp = resolve;
  });

  function shutDown(): void {
    input.destroy();
    abortAll();
    // Late enough for the aborted firings to be answered; `settled` could wait on for minutes.
    setTimeout(giveUp, ORPHAN_CHECK_MS).unref();
  }

  async function answerOne(request: unknown): Promise<unknown> {
    if (!isObject(request)) return invalid("A request must be a JSON object.");
    // An id is sent back, so it has to be something that can be.
    if (typeof request.id === "object" && request.id !== null) return invalid("An id must be a string or a number.");
    return server.receive(request as unknown as JSONRPCRequest);
  }

  async function answer(line: string): Promise<unknown> {
    const message = tryParseJson(line);
    if (message === undefined)
      return createJSONRPCErrorResponse(null, JSONRPCErrorCode.ParseError, "The line is not JSON.");
    if (!Array.isArray(message) || message.length === 0) return answerOne(message);
    const answers = (await Promise.all(message.map(answerOne))).filter(Boolean);
    return answers.length > 0 ? answers : null;
  }

  function onLine(text: string): void {
    const line = text.trim();
    if (line === "") return;
    const answered: Promise<void> = answer(line)
      .then((response) => void (response && send(response)))
      .catch(() => send(invalid("The request could not be answered.")))
      .finally(() => answering.delete(answered));
    answering.add(answered);
  }

  const parent = process.ppid;
  const tooLong = (): void => send(invalid(`A line may hold ${inMib(MAX_EVENT_BYTES)} at most.`));
  const lines = splitLines(MAX_EVENT_BYTES, onLine, tooLong);
  output.on("error", shutDown);
  stop.addEventListener("abort", shutDown);
  await new Promise((resolve) => {
    input.on("data", lines.push).on("end", lines.end).on("end", resolve).on("close", resolve).on("error", shutDown);
  });

  // The end of input looks the same from a client that awaits its last answers and from one that has died.
  const orphanCheck = setInterval(() => process.ppid === parent || shutDown(), ORPHAN_CHECK_MS);
  await Promise.race([Promise.all(answering), givenUp]);
  clearInterval(orphanCheck);
}
