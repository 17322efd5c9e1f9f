import type { Key } from "node:readline";
import type { Hooks } from "../../engine/api.ts";
import { isQuit, layoutOf, readKeys, type Terminal } from "../terminal.ts";
import { styled } from "../view/spans.ts";
import { counted } from "../view/words.ts";
import { Navigator } from "./navigator.ts";
import { eventsScreen } from "./screens.ts";
import { eventTree } from "./tree.ts";

// The alternate screen, without a cursor and without wrapping at the margin.
const ENTER: string = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: string = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const HOME: string = "\x1b[H";
const ERASE_LINE: string = "\x1b[2K";
const ERASE_BELOW: string = "\r\n\x1b[J";
const FAR: number = 1e9;

const MOVES: [keys: string[], move: (navigator: Navigator) => void][] = [
  [["up", "k"], (navigator) => navigator.move(-1)],
  [["down", "j"], (navigator) => navigator.move(1)],
  [["pageup"], (navigator) => navigator.movePages(-1)],
  [["pagedown", "space"], (navigator) => navigator.movePages(1)],
  [["home"], (navigator) => navigator.move(-FAR)],
  [["end"], (navigator) => navigator.move(FAR)],
  [["return", "enter", "right", "l"], (navigator) => navigator.open()],
  [["left", "backspace", "h"], (navigator) => navigator.back()],
];

/** Reloads the hooks' definitions, then lets the user look through them until they leave. It changes no file. */
export async function browseHooks(hooks: Hooks, terminal: Terminal, signal?: AbortSignal): Promise<void> {
  const errors = (await hooks.reload()).filter(({ severity }) => severity === "error").length;
  const notice = errors > 0 && styled("red", `${counted(errors, "error")} in the settings. "hookrail check" explains.`);
  const navigator = new Navigator(eventsScreen(eventTree(hooks.inspect().hooks), hooks), notice);
  const { output } = terminal;
  const draw = (): void => {
    // The last row stays free, so that nothing scrolls.
    const lines = navigator.frame(layoutOf(terminal, hooks.env), (output.rows || 24) - 1);
    output.write(HOME + lines.map((line) => ERASE_LINE + line).join("\r\n") + ERASE_BELOW);
  };
  const onKey = (key: Key): "done" | "more" => {
    if (isQuit(key) || (key.name === "escape" && !navigator.back())) return "done";
    MOVES.find(([keys]) => keys.includes(key.name ?? ""))?.[1](navigator);
    draw();
    return "more";
  };
  output.on("resize", draw).write(ENTER);
  try {
    draw();
    await readKeys(terminal, onKey, signal);
  } finally {
    output.off("resize", draw).write(LEAVE);
  }
}
