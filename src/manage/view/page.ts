import { rowsOf } from "./cells.ts";
import { dim, Phrase, type Style, styled, type Text } from "./spans.ts";
import { type Column, columnWidths, GAP, headingsOf, type TableRow } from "./table.ts";

export interface Layout {
  /** In cells. Without it nothing is wrapped. */
  width?: number;
  colour?: boolean;
}

const LABEL_WIDTH: number = 11;
const WIDEST_CHARACTER: number = 2;

function labelled(label: string, bar: string = ""): Text {
  return [GAP, dim(label.padEnd(LABEL_WIDTH) + bar)];
}

/**
 * Lines of output. The text given to it never starts a line at the margin: it is either kept on the line that we began,
 * or continues indented, or stands behind a bar. So a hook cannot forge a line of ours, even by filling the row.
 */
export class Page {
  readonly lines: string[] = [];
  readonly #width: number;
  readonly #colour: boolean;

  constructor({ width = Number.POSITIVE_INFINITY, colour = false }: Layout = {}) {
    this.#width = width;
    this.#colour = colour;
  }

  /** `first` goes before the first row and `rest`, which is at least as wide, before the others. */
  #wrap(text: Text, first: Text, rest: Text): void {
    const [phrase, lead] = [new Phrase(text), new Phrase(first)];
    if (lead.width + phrase.width <= this.#width) {
      this.lines.push(lead.paint(this.#colour) + phrase.paint(this.#colour));
      return;
    }
    const hang = new Phrase(rest);
    for (const [at, row] of rowsOf(phrase.plain, Math.max(WIDEST_CHARACTER, this.#width - hang.width)).entries()) {
      this.lines.push((at === 0 ? lead : hang).paint(this.#colour) + phrase.paint(this.#colour, row));
    }
  }

  /** An empty line, except at the top or after another. */
  gap(): void {
    if (this.lines.at(-1)) this.lines.push("");
  }

  line(text: Text, indent: number = 0): void {
    // It continues further in than labels and table rows start, so that it cannot pass for one.
    this.#wrap(text, " ".repeat(indent), " ".repeat(Math.max(indent, GAP.length)) + GAP);
  }

  /** A line that is cut, not wrapped. */
  short(text: Text): void {
    this.lines.push(new Phrase(text).cut(this.#colour, this.#width).painted);
  }

  /** A labelled value. Nothing if there is none. */
  field(label: string, value: Text): void {
    if (value) this.#wrap(value, labelled(label), labelled(""));
  }

  /** Someone else's text, whole and behind a bar, which is broken where a line only continues. Nothing if there is none. */
  quote(label: string, text: string | undefined, styleOf?: (line: string) => Style | undefined): void {
    const lines = text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
    for (const [at, line] of lines.entries()) {
      const style = styleOf?.(line);
      this.#wrap(style ? styled(style, line) : line, labelled(at === 0 ? label : "", "│ "), labelled("", "┆ "));
    }
  }

  /** Gives the function that adds a row. All `rows` are measured first, so that groups of them line up. */
  columns(columns: readonly Column[], rows: readonly TableRow[]): (row: TableRow) => void {
    const widths = columnWidths(columns, rows, this.#width);
    return ({ cells, notes = [] }) => {
      const padded = widths.flatMap((room, at) => {
        if (room === 0) return [];
        const { painted, width } = new Phrase(cells[at]).cut(this.#colour, room);
        const padding = " ".repeat(room - width);
        return columns[at]?.right ? padding + painted : painted + padding;
      });
      this.lines.push(`${GAP}${padded.join(GAP)}`.trimEnd());
      for (const note of notes) if (note) this.line(note, 2 * GAP.length + (widths[0] ?? 0));
    };
  }

  table(columns: readonly Column[], rows: readonly TableRow[]): void {
    const add = this.columns(columns, rows);
    if (columns.some(({ title }) => title)) add(headingsOf(columns));
    for (const row of rows) add(row);
  }

  toString(): string {
    return this.lines.join("\n");
  }
}
