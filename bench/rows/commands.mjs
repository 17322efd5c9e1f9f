// Unmodified command hooks, through the library.
import { A_MEGABYTE, inputsWith } from "../lib/measure.mjs";
import { guards } from "../lib/place.mjs";

const row = (name, lines, paced, more) => ({
  name,
  modes: { paced, burst: { floor: 0.95, goal: 1.5 } },
  setUp: (place) => place.both(guards(...lines)),
  ...more,
});

const five = [1, 2, 3, 4, 5].map((n) => `node guards/guard.cjs ${n}`);
const megabyte = inputsWith(A_MEGABYTE);

export default [
  row("Node guard, CommonJS", ["node guards/guard.cjs"], { floor: 5, goal: 10 }),
  row("Node guard, ESM", ["node guards/guard.mjs"], { floor: 5, goal: 10 }),
  row("Python guard", ["python3 guards/guard.py"], { floor: 4, goal: 6 }),
  row("Bash guard", ["$GEMINI_PROJECT_DIR/guards/guard.sh"], { floor: 2, goal: 3 }),
  row("Five Node guards on one event", five, { floor: 4, goal: 8 }),
  row("Node guard importing four packages", ["node guards/packages.cjs"], { floor: 1.7, goal: 4 }),
  row("Node guard, 1 MB event", ["node guards/guard.cjs"], { floor: 2, goal: 3 }, { inputs: megabyte }),
];
