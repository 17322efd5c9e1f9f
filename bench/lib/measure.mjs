// Times two contenders side by side, and checks every verdict.
import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = 150;
const ROUNDS = 4;

const sum = (values) => values.reduce((a, b) => a + b, 0);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const shellCall = (command, more) => ({ tool_name: "run_shell_command", tool_input: { command, ...more } });

export const A_MEGABYTE = { description: "a line of a large file\n".repeat(44_000) };

/** The usual inputs: one that a guard lets through, and one that it denies. */
export function inputsWith(more) {
  return [
    { fields: shellCall("git status", more), denied: false },
    { fields: shellCall("rm -rf /", more), denied: true },
  ];
}

function check({ name }, denied, input) {
  if (denied !== input.denied) throw new Error(`${name} gave denied = ${denied}; expected ${input.denied}`);
}

async function timeOne(contender, input) {
  const start = performance.now();
  const denied = await contender.fire(input.fields);
  const ms = performance.now() - start;
  check(contender, denied, input);
  return ms;
}

/** The mean time of events fired back to back, for about `ms`. */
async function timeBurst(contender, inputs, ms) {
  const start = performance.now();
  let count = 0;
  for (let batch = 1; performance.now() - start < ms; batch = 1 + (count >> 4)) {
    for (const end = count + batch; count < end; count++) {
      const input = inputs[count % inputs.length];
      check(contender, await contender.fire(input.fields), input);
    }
  }
  return (performance.now() - start) / count;
}

/** A pause before each event, as in an agent. Medians, in ms. */
async function paced(contenders, inputs, scale) {
  const times = contenders.map(() => []);
  for (let round = -2; round < 20 * scale; round++) {
    for (const [at, contender] of contenders.entries()) {
      await sleep(PAUSE_MS);
      const ms = await timeOne(contender, inputs.at(round % inputs.length));
      if (round >= 0) times[at].push(ms);
    }
  }
  return times.map(median);
}

/** Back to back, the contenders taking turns. Means, in ms. The first `warmUps` rounds do not count. */
async function backToBack(contenders, inputs, ms, warmUps) {
  const times = contenders.map(() => []);
  for (let round = -warmUps; round < ROUNDS; round++) {
    for (const [at, contender] of contenders.entries()) {
      await sleep(PAUSE_MS);
      const mean = await timeBurst(contender, inputs, ms);
      if (round >= 0) times[at].push(mean);
    }
  }
  return times.map((means) => sum(means) / means.length);
}

export const MODES = {
  paced,
  burst: (contenders, inputs, scale) => backToBack(contenders, inputs, 600 * scale, 0),
  hot: (contenders, inputs, scale) => backToBack(contenders, inputs, 200 * scale, 1),
};
