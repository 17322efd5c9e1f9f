// The engine's own cost, with no process involved.
import { inputsWith } from "../lib/measure.mjs";

const guard = async ({ tool_input }) =>
  tool_input.command.includes("rm -rf") ? { decision: "deny", reason: "No recursive deletes." } : undefined;
const bystanders = Array.from({ length: 9 }, () => async () => undefined);

const unmatched = Array.from({ length: 200 }, (_, n) => ({
  matcher: `^tool_${n}$`,
  hooks: [{ type: "command", command: `echo ${n}` }],
}));

export default [
  {
    name: "Ten in-process hooks",
    modes: { hot: { floor: 2, goal: 4 } },
    setUp: (place) => place.both([], { functions: [...bystanders, guard] }),
  },
  {
    name: "No match among 200 hooks",
    modes: { hot: { floor: 20, goal: 50 } },
    inputs: inputsWith().map(({ fields }) => ({ fields, denied: false })),
    setUp: (place) => place.both(unmatched),
  },
];
