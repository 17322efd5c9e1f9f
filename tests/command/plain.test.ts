import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plainCommand } from "../../src/shell/plain.ts";
import { scratch } from "../support/scratch.ts";

const VARIABLES = { HOME: "/home/a b", WORD: "w", SPACED: "a b", STAR: "*", EMPTY: "", PWD: "/stale" };

test("a program and its arguments are read as the shell would", () => {
  const words = plainCommand(`node "$SPACED"/g.js ~/x --k=$WORD 'a  $b' c\\ d # note`, VARIABLES);
  expect(words).toEqual(["node", "a b/g.js", "/home/a b/x", "--k=w", "a  $b", "c d"]);
});

test.each([
  "a; b",
  "a | b",
  "a &",
  "a > f",
  "A=1 a",
  "! a",
  "time a",
  "a $(b)",
  "a *",
  "a $SPACED",
  'a "$UNSET"',
  'a "$PWD"',
  "a 'b",
  "",
])("%j needs a shell", (line) => expect(plainCommand(line, VARIABLES)).toBeUndefined());

test("whenever it gives words, bash gives the same", () => {
  const t = scratch();
  t.write("a", "");
  const pieces = `a b / . = : , ~ ~/ * ? [ ] { } \\ " " ' ' $ $WORD \${WORD} $SPACED $STAR $EMPTY $1 $' # ! - 汉`.split(
    " ",
  );
  const line = fc
    .array(fc.constantFrom(...pieces, " ", " ", "\\\n"), { maxLength: 7 })
    .map((parts) => `show ${parts.join("")}`);
  const plain = fc.sample(line, { seed: 7, numRuns: 6000 }).flatMap((text) => {
    const words = plainCommand(text, VARIABLES);
    return words ? [{ text, words }] : [];
  });
  const input = plain.map(({ text }) => `${text}\0`).join("");
  const script = `show() { printf '<%s>' show "$@"; printf '\\0'; }; while IFS= read -rd '' line; do eval "$line"; done`;
  const printed = execFileSync("/bin/bash", ["--norc", "-c", script], {
    input,
    cwd: t.project,
    env: VARIABLES,
    encoding: "utf8",
  }).split("\0");
  expect(plain.length).toBeGreaterThan(500);
  expect(plain.filter(({ words }, at) => printed[at] !== words.map((word) => `<${word}>`).join(""))).toEqual([]);
});
