import { createInterface, emitKeypressEvents, type Key } from "node:readline";
import type { Environment } from "../core/places.ts";
import { type Layout, Page } from "./view/page.ts";

/** Any streams will do. Those of a terminal get colour, wrapping and questions. */
export interface Streams {
  input?: NodeJS.ReadableStream & Partial<Pick<NodeJS.ReadStream, "isTTY" | "isRaw" | "setRawMode">>;
  output?: NodeJS.WritableStream & Partial<Pick<NodeJS.WriteStream, "isTTY" | "columns" | "rows" | "hasColors">>;
}

export type Terminal = Required<Streams>;

/** The streams, if a person is at both. */
export function terminalOf({ input, output }: Streams): Terminal | undefined {
  return input?.isTTY && output?.isTTY ? { input, output } : undefined;
}

export function layoutOf({ output }: Streams, env: Environment): Layout {
  return output?.isTTY ? { width: output.columns || 80, colour: output.hasColors?.(16, env) } : {};
}

/** A page as text that suits the output: wrapped and in colour for a terminal, else plain. */
export function render(show: (page: Page) => void, streams: Streams, env: Environment): string {
  const page = new Page(layoutOf(streams, env));
  show(page);
  return page.toString().trimEnd();
}

export function isQuit({ ctrl, name }: Key): boolean {
  return ctrl ? name === "c" || name === "d" : name === "q";
}

/** Hands over each key until `onKey` says that it was the last, the input ends or the signal aborts. */
export function readKeys(
  { input }: Terminal,
  onKey: (key: Key) => "done" | "more",
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    const wasRaw = input.isRaw === true;
    const finish = (): void => {
      input.off("keypress", listener).off("end", finish);
      signal?.removeEventListener("abort", finish);
      input.setRawMode?.(wasRaw);
      input.pause();
      resolve();
    };
    const listener = (_text: string | undefined, key: Key): void => {
      if (onKey(key) === "done") finish();
    };
    emitKeypressEvents(input);
    input.setRawMode?.(true);
    input.on("keypress", listener).on("end", finish).resume();
    signal?.addEventListener("abort", finish);
    if (signal?.aborted) finish();
  });
}

/** Only `y` or `yes` agrees. Ctrl-C, the end of the input and an abort all decline. */
export function confirm({ input, output }: Terminal, question: string, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const lines = createInterface({ input, output, signal });
    let answer: string | undefined;
    lines.once("close", () => {
      if (answer === undefined) output.write("\n");
      resolve(/^y(es)?$/i.test(answer?.trim() ?? ""));
    });
    lines.question(`${question} [y/N] `, (text) => {
      answer = text;
      lines.close();
    });
  });
}
