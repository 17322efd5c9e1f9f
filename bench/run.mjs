// Runs the rows in rows/ beside their peers, and prints a Markdown table. See README.md.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { inputsWith, MODES } from "./lib/measure.mjs";
import { makePlace } from "./lib/place.mjs";

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: { mode: { type: "string" }, scale: { type: "string", default: "1" } },
});

async function chosenRows() {
  const files = readdirSync(new URL("rows", import.meta.url)).filter((file) => file.endsWith(".mjs"));
  const chosen = [];
  for (const file of files.sort()) {
    for (const row of (await import(`./rows/${file}`)).default) {
      const text = `${file} ${row.name}`.toLowerCase();
      if (filters.length === 0 || filters.some((filter) => text.includes(filter.toLowerCase()))) chosen.push(row);
    }
  }
  return chosen;
}

const duration = (ms) => (ms < 0.1 ? `${(ms * 1000).toPrecision(3)} µs` : `${Number(ms.toPrecision(3))} ms`);
const printCells = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printResult(row, mode, peerName, [ours, peer]) {
  const { floor, goal } = row.modes[mode];
  const ratio = row.asMultiple ? ours / peer : peer / ours;
  const meets = (target) => target !== undefined && (row.asMultiple ? ratio <= target : ratio >= target);
  const shown = (value) =>
    value === undefined ? "" : `${Number(value.toPrecision(3))}${row.asMultiple ? " times as long" : "x"}`;
  const reached = meets(goal) ? "goal" : meets(floor) ? "floor" : floor === undefined ? "" : "**missed**";
  const theirs = `${duration(peer)}${peerName === "Gemini CLI" ? "" : ` (${peerName})`}`;
  printCells(row.name, mode, duration(ours), theirs, shown(ratio), floor ?? "", goal ?? "", reached);
}

async function runRow(row) {
  const modes = Object.keys(row.modes).filter((mode) => mode === (options.mode ?? mode));
  if (modes.length === 0) return;
  const place = makePlace();
  try {
    const { ours, peer } = await row.setUp(place);
    const scale = Number(options.scale) * (row.scale ?? 1);
    for (const mode of modes) {
      printResult(row, mode, peer.name, await MODES[mode]([ours, peer], row.inputs ?? inputsWith(), scale));
    }
  } catch (error) {
    console.error(`${row.name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await place.end();
  }
}

const rows = await chosenRows();
if (rows.length === 0) {
  console.error(`No row matches ${filters.join(" or ")}. The rows are in bench/rows/.`);
  process.exit(1);
}
console.log(
  `Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`,
);
printCells("Work", "Mode", "hookrail", "Peer", "Ratio", "Floor", "Goal", "Reached");
printCells(...Array(8).fill("---"));
for (const row of rows) await runRow(row);
