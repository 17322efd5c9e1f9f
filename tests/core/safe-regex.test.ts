import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { safeTextLength } from "../../src/core/regex-cost.ts";
import { compileRegex } from "../../src/core/safe-regex.ts";

test("ordinary matchers run natively, without loading the other engine", () => {
  const name = "mcp__some_server__write_a_file_with_a_long_name";
  for (const source of ["Edit|Write", "^(Edit|Write)$", "mcp__.*__write.*", ".*", "^(?!Read$).*", "\\.(ts|js)$"]) {
    expect(safeTextLength(source), source).toBeGreaterThan(name.length);
    expect(compileRegex(source)?.(name)).toBe(new RegExp(source).test(name));
  }
  expect(Object.keys(createRequire(import.meta.url).cache).filter((file) => file.includes("re2js"))).toEqual([]);
});

test("a pattern that does not compile gives nothing", () => {
  for (const source of ["*", "(", "[b-a]"]) expect(compileRegex(source)).toBeUndefined();
});

test.each([
  "^(a+)+$",
  "^(a|a)*$",
  "^(a|aa)+$",
  `^${"a*".repeat(20)}$`,
  `^${"a?".repeat(50)}a{50}$`,
  "^(\\w+\\s?){1,50}$",
])("%s gets its true answer", (source) => {
  const matches = compileRegex(source);
  expect([matches?.(`${"a".repeat(50)}!`), matches?.("a".repeat(50))]).toEqual([false, true]);
});

test.each(["^(?=(a+)+$)", "^(a+)+\\1$", "(?<!x)^(a*)*$"])(
  "%s, which only backtracking can run, ends in true",
  (source) => {
    const matches = compileRegex(source);
    expect([matches?.(`${"a".repeat(60)}!`), matches?.("aa!")]).toEqual([true, false]);
  },
);

test("a long text cannot make a mild pattern hang", () => {
  expect(compileRegex("a.*a.*b")?.(`${"a".repeat(1_000_000)}\naab`)).toBe(true);
});

test("whichever engine runs, the answer is JavaScript's", () => {
  const pieces = [
    ..."abA_.|()*+?^$[]{},-1 ",
    "(?:",
    "(?=",
    "(?!",
    "[^",
    "\\w",
    "\\s",
    "\\b",
    "\\d",
    "\\1",
    "\\A",
    "\\z",
    "\\Q",
    "\\.",
    "{2}",
    "{,2}",
    "é",
  ];
  const sources = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => some.join(""));
  const texts = fc.string({ unit: fc.constantFrom(..."aabAB_1 -{},\n\u00a0éÉ"), maxLength: 8 });
  const property = fc.property(sources, texts, fc.boolean(), fc.boolean(), (start, text, ignoreCase, risky) => {
    const source = risky ? `(?:x+)*${start}` : start;
    const matches = compileRegex(source, { ignoreCase });
    if (matches) expect(matches(text)).toBe(new RegExp(source, ignoreCase ? "i" : "").test(text));
  });
  fc.assert(property, { seed: 11, numRuns: 8000 });
});
