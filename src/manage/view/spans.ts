// Everything that the workbench prints passes through `Phrase`, so no text can bring a control or a line of its own.
import { styleText } from "node:util";
import { inert } from "../../core/text.ts";
import { endOfFit, PRINTABLE_ASCII, type Range, widthOf } from "./cells.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Span = string | { text: string; style: Style };
/** One line's worth of text. What is absent or false is left out. */
export type Text = Span | undefined | false | readonly Text[];

export function styled(style: Style, text: string): Span {
  return { text, style };
}

export function dim(text: string): Span {
  return styled("dim", text);
}

export function bold(text: string): Span {
  return styled("bold", text);
}

// Line breaks, and characters that take no room and so could hide a difference. The joiner is part of many emoji.
const UNSEEN: RegExp = /[\n\p{Zl}\p{Zp}]|(?!\u200d)\p{Cf}/gu;

function spelled(character: string): string {
  return character === "\n" ? "\\n" : `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

function oneLine(text: string): string {
  return PRINTABLE_ASCII.test(text) ? text : inert(text).replaceAll("\t", "    ").replace(UNSEEN, spelled);
}

function spansOf(text: Text): { text: string; style?: Style }[] {
  if (!text) return [];
  if (typeof text === "string") return [{ text: oneLine(text) }];
  return "style" in text ? [{ text: oneLine(text.text), style: text.style }] : text.flatMap(spansOf);
}

/** Text made safe and put on one line, which can then be measured, cut and coloured. */
export class Phrase {
  readonly plain: string;
  readonly width: number;
  readonly #spans: ReturnType<typeof spansOf>;

  constructor(text: Text) {
    this.#spans = spansOf(text);
    this.plain = this.#spans.map((span) => span.text).join("");
    this.width = widthOf(this.plain);
  }

  paint(colour: boolean, [start, end]: Range = [0, this.plain.length]): string {
    if (!colour) return this.plain.slice(start, end);
    let painted = "";
    let at = 0;
    for (const { text, style } of this.#spans) {
      const part = text.slice(Math.max(0, start - at), Math.max(0, end - at));
      painted += style && part ? styleText(style, part, { validateStream: false }) : part;
      at += text.length;
    }
    return painted;
  }

  /** Cut to `room` cells if it is wider, and how many it then takes. */
  cut(colour: boolean, room: number): { painted: string; width: number } {
    if (this.width <= room) return { painted: this.paint(colour), width: this.width };
    const end = endOfFit(this.plain, 0, room - 1);
    return { painted: `${this.paint(colour, [0, end])}…`, width: widthOf(this.plain.slice(0, end)) + 1 };
  }
}
