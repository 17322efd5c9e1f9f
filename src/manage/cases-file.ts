// The file that `test --cases` reads. It is strict, as a misspelt expectation would otherwise pass unchecked.
import * as v from "valibot";
import { parseJsonc } from "../config/jsonc.ts";
import { positionsIn, readTextFile, UnreadableFile } from "../config/text-file.ts";
import { type Located, memberOf } from "../core/document.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { eventNamed } from "./event-names.ts";

const fields = v.custom<JsonObject>(isObject, "It must be an object");
const decision = v.picklist(["continue", "allow", "ask", "deny", "retry", "stop"]);
const event = v.pipe(
  v.string(),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return eventNamed(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  }),
);

function strict<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, ({ expected, received }) => {
    if (expected === "never") return `${received} is not known here. The keys are ${Object.keys(entries).join(", ")}.`;
    return expected === "Object" ? `Expected an object, not ${received}.` : `${expected} is missing.`;
  });
}

const text = v.optional(v.string());
const EXPECTATION = strict({
  decision,
  reason: text,
  context: text,
  message: text,
  warning: text,
  input: v.optional(fields),
  ran: v.optional(v.array(v.string())),
});
const CASE = strict({
  name: text,
  event,
  input: v.optional(fields),
  expect: v.lazy((value) =>
    typeof value === "string"
      ? v.pipe(
          decision,
          v.transform((word): Expectation => ({ decision: word })),
        )
      : EXPECTATION,
  ),
});
const CASES = v.pipe(v.array(CASE), v.nonEmpty("There are no cases, so nothing would be tested."));
const FILE = v.pipe(
  strict({ version: v.optional(v.literal(1)), cases: CASES }),
  v.transform(({ cases }) => cases),
);

export type Expectation = v.InferOutput<typeof EXPECTATION>;
export type Case = v.InferOutput<typeof CASE>;

function offsetOf(root: Located, { path = [] }: { path?: v.IssuePathItem[] }): number {
  const within = (node: Located, { key }: v.IssuePathItem): Located =>
    (typeof key === "number" ? node.items?.[key] : memberOf(node, String(key))?.node) ?? node;
  return path.reduce(within, root).offset;
}

/** `{ "cases": [...] }` or a bare list, in JSON with comments. Throws a UsageError that gives the line. */
export function readCases(file: string): Case[] {
  const source = readTextFile(file) ?? new UnreadableFile("There is no such file.");
  if (source instanceof UnreadableFile) throw new UsageError(`${file}: ${source.message}`);
  try {
    const root = parseJsonc(source) ?? { value: [], items: [], offset: 0 };
    const result = v.safeParse(root.items ? CASES : FILE, root.value);
    if (result.success) return result.output;
    const issue = result.issues.find(({ expected }) => expected === "never") ?? result.issues[0];
    throw new UnreadableFile(issue.message, offsetOf(root, issue));
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const { line, column } = positionsIn(file, source)(error.offset);
    throw new UsageError(`${file}:${line}:${column} ${error.message}`);
  }
}
