import { type Layout, Page } from "../view/page.ts";
import { bold, dim, Phrase, styled, type Text } from "../view/spans.ts";
import type { Screen } from "./screens.ts";

interface Level {
  screen: Screen;
  /** The chosen row of a list. */
  cursor: number;
  /** The first row in view. */
  top: number;
  /** The body, as it was last laid out. */
  laidOut?: { width: number | undefined; lines: string[] };
}

// The heading, the notice, and the two lines at the foot.
const FRAME_ROWS: number = 4;

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

function bodyOf(screen: Screen, layout: Layout): string[] {
  const page = new Page(layout);
  if ("show" in screen) screen.show(page);
  else page.table(screen.columns, screen.choices);
  return page.lines;
}

/** Where the user is in the browser. It knows nothing of the terminal. */
export class Navigator {
  readonly #above: Level[] = [];
  readonly #notice: Text;
  #level: Level;
  #rowsInView: number = 1;

  constructor(screen: Screen, notice: Text) {
    this.#level = { screen, cursor: 0, top: 0 };
    this.#notice = notice;
  }

  /** Moves the cursor in a list, and scrolls anything else. */
  move(rows: number): void {
    const level = this.#level;
    if ("choices" in level.screen) level.cursor = clamp(level.cursor + rows, 0, level.screen.choices.length - 1);
    else level.top += rows;
  }

  movePages(pages: number): void {
    this.move(pages * this.#rowsInView);
  }

  open(): void {
    const { screen, cursor } = this.#level;
    const next = "choices" in screen ? screen.choices[cursor]?.open() : undefined;
    if (!next) return;
    this.#above.push(this.#level);
    this.#level = { screen: next, cursor: 0, top: 0 };
  }

  /** False at the top level. */
  back(): boolean {
    const level = this.#above.pop();
    this.#level = level ?? this.#level;
    return level !== undefined;
  }

  /** The lines of a screen of this size. */
  frame(layout: Layout, height: number): string[] {
    const level = this.#level;
    const isList = "choices" in level.screen;
    if (!level.laidOut || level.laidOut.width !== layout.width) {
      level.laidOut = { width: layout.width, lines: bodyOf(level.screen, layout) };
    }
    const { lines } = level.laidOut;
    const rows = Math.max(1, height - FRAME_ROWS);
    this.#rowsInView = rows;
    if (isList) level.top = clamp(level.top, level.cursor - rows + 1, level.cursor);
    level.top = clamp(level.top, 0, lines.length - rows);

    const page = new Page(layout);
    page.short([
      ...this.#above.map(({ screen }) => dim(`${new Phrase(screen.title).cut(false, 24).painted} › `)),
      bold(level.screen.title),
    ]);
    page.short(this.#notice);
    const pointer = new Phrase(styled("cyan", "❯")).paint(layout.colour === true);
    const shown = lines.slice(level.top, level.top + rows);
    page.lines.push(
      ...shown.map((line, at) => (isList && level.top + at === level.cursor ? pointer + line.slice(1) : line)),
      "",
    );
    const extent = lines.length > rows && `${level.top + 1}-${level.top + shown.length} of ${lines.length}`;
    const keys = [
      isList ? "↑↓ move   Enter open" : "↑↓ scroll",
      this.#above.length > 0 && "Esc back",
      "q quit",
      extent,
    ];
    page.short(dim(keys.filter(Boolean).join("   ")));
    return page.lines;
  }
}
