import { describeModelError } from "../handlers/prompt/model.ts";
import { HookBlock } from "../lifecycle/index.ts";
import type { Controller } from "./controller.ts";
import type { Terminal } from "./terminal.ts";

interface Input {
  text: string;
  /** From an `asyncRewake` hook. It is never read as a slash command. */
  isWake: boolean;
}

async function nextInput(
  { conversation: { lifecycle } }: Controller,
  terminal: Terminal,
  idleMs: number,
  leaving: AbortSignal,
): Promise<Input | undefined> {
  let wake = lifecycle.takeWake();
  if (wake !== undefined) return { text: wake, isWake: true };
  const woken = new AbortController();
  terminal.onBackground = () => {
    // What the user is typing comes first. The result then arrives as context with their prompt.
    if (!terminal.isTyping) wake ??= lifecycle.takeWake();
    if (wake !== undefined) woken.abort();
  };
  const idle = { notification_type: "idle_prompt", message: "The agent is waiting for your input." };
  // The read throws if the terminal has just closed, and the timer must not keep the process then.
  const timer = setTimeout(() => void lifecycle.notify("Notification", idle), idleMs).unref();
  const typed = await terminal.read("> ", { signal: AbortSignal.any([woken.signal, leaving]), remember: true });
  clearTimeout(timer);
  terminal.onBackground = () => {};
  if (wake !== undefined) return { text: wake, isWake: true };
  return typed === undefined ? undefined : { text: typed, isWake: false };
}

/** Reads prompts until the user leaves. Ctrl-C ends the turn that is under way; at the prompt, it leaves. */
export async function converse(
  controller: Controller,
  terminal: Terminal,
  idleMs: number,
  leaving: AbortSignal,
): Promise<void> {
  terminal.print(`Session ${controller.conversation.lifecycle.session.id}. /help lists the commands.`, "dim");
  while (!controller.done && !leaving.aborted) {
    const input = await nextInput(controller, terminal, idleMs, leaving);
    if (!input) break;
    if (input.text === "") continue;
    const interrupted = new AbortController();
    const interrupt = (): void => interrupted.abort();
    const signal = AbortSignal.any([interrupted.signal, leaving]);
    process.on("SIGINT", interrupt);
    try {
      if (input.isWake) {
        terminal.print(`A hook woke the agent: ${input.text}`, "yellow");
        await controller.conversation.send(input.text, signal);
      } else {
        const { from, text } = await controller.submit(input.text, signal);
        if (from === "command" && text !== "") terminal.printStyled(text);
      }
    } catch (error) {
      if (!(error instanceof HookBlock))
        terminal.print(
          signal.aborted ? "Interrupted." : describeModelError(error, controller.settings.hooks.env),
          "red",
        );
    } finally {
      process.off("SIGINT", interrupt);
    }
  }
  terminal.endLine();
}
