// A short agent run in which hooks written for five different CLIs are at work. It touches only a temporary folder.
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import * as ai from "ai";
import { loadHooks } from "hookrail";
import { withHooks } from "hookrail/ai-sdk";
import { scriptedModel } from "./model.mjs";
import { toolsIn } from "./tools.mjs";

const VENDORS = {
  codely: "Codely",
  claude: "Claude Code",
  gemini: "Gemini CLI",
  qwen: "Qwen Code",
  dotcraft: "DotCraft",
};
const PROMPT = "Tidy up, then write the release notes.";
const SCRIPT = [
  { tool: "run_shell_command", input: { command: "rm -rf data" } },
  { text: "I may not delete that, so I am done." },
  { tool: "write_file", input: { file_path: "notes.md", content: "Lamps!" } },
  { text: "The release notes are written." },
];

function effectOf({ decision, reason, context, rewrites, failure }) {
  if (failure) return styleText("red", `failed: ${failure.message}`);
  if (decision === "deny") return styleText("red", `denies: ${reason}`);
  if (decision === "retry") return styleText("yellow", `sends the agent back: ${reason}`);
  if (rewrites) return styleText("cyan", `rewrites the path to ${rewrites.tool_input.file_path}`);
  return context ? styleText("cyan", `adds context: ${context}`) : styleText("green", "has no objection");
}

const say = (who, text) => console.log(`${styleText("bold", who.padEnd(7))}${text}`);

async function play(projectDir, home) {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    HOOKRAIL_SYSTEM_DIR: home,
    HOOKRAIL_TRUST_ALL_HOOKS: "1",
  };
  const hooks = await loadHooks({ projectDir, dialects: "all", env });
  hooks.onRun(({ hook, ms, answer }) => {
    const source = `${VENDORS[hook.dialect]} ${hook.vendorEvent}`.padEnd(24);
    console.log(`  hook ${source}${styleText("dim", `${ms.toFixed(1).padStart(6)} ms`)}  ${effectOf(answer)}`);
  });

  // Warnings aside, the lines above say it all.
  const onEvent = (event) => event.type === "warning" && console.error(event.message);
  const { generateText, lifecycle } = withHooks(ai, hooks.openSession(), { onEvent });
  const model = scriptedModel(SCRIPT, async ({ text, tool, input }) => {
    // A real model takes its time too, and meanwhile hookrail starts the hooks' interpreters.
    await sleep(500);
    say("model", text ? `"${text}"` : `${tool} ${Object.values(input)[0]}`);
  });
  try {
    say("user", `"${PROMPT}"`);
    await generateText({ model, tools: toolsIn(projectDir), prompt: PROMPT, stopWhen: ai.stepCountIs(10) });
    await lifecycle.end();
  } finally {
    await hooks.close();
  }
}

console.log(`${styleText("bold", "hookrail")} runs hooks written for five agent CLIs, unchanged, in one agent.`);
console.log("The model here is scripted. The hooks and tools are real, and run in a temporary folder.\n");

const root = mkdtempSync(join(tmpdir(), "hookrail-demo-"));
const projectDir = join(root, "project");
try {
  cpSync(join(import.meta.dirname, "project"), projectDir, { recursive: true });
  await play(projectDir, join(root, "home"));
  const found = ["data/products.csv", "notes.md", "docs/notes.md", "audit.log"].filter((file) =>
    existsSync(join(projectDir, file)),
  );
  console.log(`\nOn disk afterwards: ${found.join(", ")}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
console.log("The hooks are in examples/demo/project. To put them in your own agent, see docs/lifecycle.md.");
