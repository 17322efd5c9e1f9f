import { createInterface, type Interface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { excerpt, inert } from "../core/text.ts";
import type { ToolCall } from "../core/verdict.ts";
import { describeEvent, type HostEvent, type Question } from "../lifecycle/index.ts";
import type { Screen } from "./conversation.ts";

type Style = Parameters<typeof styleText>[0];

const DRAIN_MS: number = 30;

/** What was typed before a question was shown is no answer to it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(DRAIN_MS);
  // Under load, the timer may fire before stdin has been polled.
  await new Promise(setImmediate);
  process.stdin.pause().setRawMode(false);
}

/** The screen and keyboard of an interactive run. It holds stdin only while it reads, so that `/hooks` can have it too. */
export class Terminal implements Screen {
  /** Called when a hook has come back from the background. */
  onBackground: () => void = () => {};
  readonly streams: Screen["streams"] = { input: process.stdin, output: process.stdout };
  readonly #history: string[] = [];
  #reader: Interface | undefined;
  #midLine: boolean = false;

  get isTyping(): boolean {
    return Boolean(this.#reader?.line);
  }

  endLine(): void {
    if (this.#midLine) process.stdout.write("\n");
    this.#midLine = false;
  }

  print(text: string, style: Style = "reset"): void {
    this.printStyled(styleText(style, inert(text)));
  }

  /** For text that was made inert before it was styled. */
  printStyled(text: string): void {
    this.endLine();
    process.stdout.write(`${this.#reader ? "\r\x1b[K" : ""}${text}\n`);
    this.#reader?.prompt(true);
  }

  /** Undefined at the end of input, on Ctrl-C and on abort. Lines that are pasted together are one answer. */
  read(
    prompt: string,
    { signal, remember }: { signal?: AbortSignal; remember?: boolean },
  ): Promise<string | undefined> {
    // A reader would wait for an end that has already come.
    if (!process.stdin.readable) return Promise.resolve(undefined);
    this.endLine();
    const reader = createInterface({
      input: process.stdin,
      output: process.stdout,
      prompt,
      signal,
      history: remember ? this.#history : [],
    });
    this.#reader = reader;
    // A terminal that has been closed fails every operation. Its input ends too, which ends the read.
    reader.on("error", () => {});
    const lines: string[] = [];
    reader.on("line", (line) => {
      if (lines.push(line) === 1) setImmediate(() => reader.close());
    });
    reader.prompt();
    return new Promise((resolve) => {
      reader.once("close", () => {
        this.#reader = undefined;
        this.#midLine = lines.length === 0 || reader.line !== "";
        resolve(lines.length > 0 ? [...lines, reader.line].join("\n").trim() : undefined);
      });
    });
  }

  onText = (text: string): void => {
    process.stdout.write(inert(text));
    if (text !== "") this.#midLine = !text.endsWith("\n");
  };

  onCall = ({ name, args }: ToolCall): void => this.print(`${name} ${excerpt(JSON.stringify(args), 100)}`, "cyan");

  onEvent(event: HostEvent): void {
    if (event.type === "hook-start" && event.statusMessage) this.print(`${event.statusMessage} (${event.name})`, "dim");
    if (event.type === "background") this.onBackground();
    const line = describeEvent(event);
    if (line !== undefined) this.print(line, "yellow");
  }

  ask = async ({ call, reason, signal }: Question): Promise<boolean> => {
    await discardTypeAhead();
    // In full: what a person has not seen, they have not approved.
    const args = Object.entries(call.args).map(
      ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    this.print(args.join("\n").replace(/^/gm, "  | "));
    if (reason) this.print(reason, "yellow");
    const answer = await this.read(`Allow ${call.name}? [y/N] `, { signal });
    // Ctrl-C at a question means what it means at any other time.
    if (answer === undefined && !signal?.aborted) process.emit("SIGINT", "SIGINT");
    return /^y(es)?$/i.test(answer ?? "");
  };
}
