import fc from "fast-check";
import { expect, test } from "vitest";
import { timestampOf } from "../../src/core/timestamp.ts";

test("a timestamp is what Date writes, wherever the clock jumps", () => {
  const property = fc.property(fc.integer({ min: -1e12, max: 1e13 }), fc.nat(120_000), (start, step) => {
    for (const ms of [start, start + step]) expect(timestampOf(ms)).toBe(new Date(ms).toISOString());
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
