import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Page } from "../../src/manage/view/page.ts";
import { styled } from "../../src/manage/view/spans.ts";

const PIECES = [
  "word",
  " ",
  " ".repeat(70),
  "\n",
  "\r",
  "\r\n",
  "\t",
  "\x1b[2J",
  "\x1b]0;t\x07",
  "\x9b",
  "\u202e",
  "\u2028",
  "\b",
  "守卫。",
  "😀",
  "ꀀ".repeat(30),
  "x".repeat(90),
];
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
const OUR_COLOURS = /\x1b\[\d+m/g;
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((pieces) => pieces.join(""));

test("whatever the text, only our lines start at the margin, every line fits, and no control gets through", () => {
  const property = fc.property(hostile, fc.integer({ min: 20, max: 120 }), fc.boolean(), (text, width, colour) => {
    const page = new Page({ width, colour });
    page.line(["OURS ", styled("bold", text)]);
    page.short(["OURS ", text]);
    page.field("label", text);
    page.quote("label", text);
    page.table([{}, { shrinksTo: 5 }, {}], [{ cells: ["1", text, text], notes: [text] }]);
    const lines = page.toString().replace(OUR_COLOURS, "").split("\n");
    expect(lines.filter((line) => /^\S/.test(line)).map((line) => line.slice(0, 4))).toEqual(["OURS", "OURS"]);
    for (const line of lines) {
      expect(line).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
      expect(line.replace(/[守卫。😀ꀀ]/gu, "..").length).toBeLessThanOrEqual(width);
    }
  });
  fc.assert(property, { seed: 21, numRuns: 400 });
});

test("a quote keeps every character, and tells a wrapped line from a new one", () => {
  const page = new Page({ width: 30 });
  page.quote("command", "echo 一二三四五六七八九十   done\nrm -rf build");
  const rows = page.lines.map((line) => [line[13], line.slice(15)]);
  expect(rows.map(([bar, text]) => (bar === "│" ? `\n${text}` : text)).join("")).toBe(
    "\necho 一二三四五六七八九十   done\nrm -rf build",
  );
  expect(rows.length).toBeGreaterThan(2);
});

test("columns line up by cells, and the long one is cut", () => {
  const page = new Page({ width: 24, colour: true });
  const rows = ["危险命令拦截器和它的长名字", "guard"].map((name) => ({ cells: [name, styled("green", "active")] }));
  page.table([{ shrinksTo: 4 }, {}], rows);
  expect(page.lines.map(stripVTControlCharacters)).toEqual(["  危险命令拦截…   active", "  guard           active"]);
});

test("characters that take no room are spelled out", () => {
  const page = new Page();
  page.line("gu\u200bard\u{e0041}");
  expect(page.toString()).toBe("gu\\u{200b}ard\\u{e0041}");
});
