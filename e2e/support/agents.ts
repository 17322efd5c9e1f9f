// How to run each real agent CLI, without a login, against the scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Scratch } from "../../tests/support/scratch.ts";
import { anthropic, type Call, google, openai, startModel } from "./model.ts";

const NODE = process.env.HOOKRAIL_TEST_AGENT_NODE;
if (!NODE || Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("Run these tests with `bash e2e/run`, which cuts the agents off from the network.");
}

const installed = (path: string) => join(import.meta.dirname, "../node_modules", path);
const quiet = { privacy: { usageStatisticsEnabled: false }, telemetry: { enabled: false } };

export const AGENTS = {
  claude: {
    wire: anthropic,
    tools: { shell: "Bash", read: "Read", write: "Write" },
    program: installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    args: ["--permission-mode", "default", "--allowedTools", "Bash,Write,Read,Edit"],
    settings: {},
    env: (url: string) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
  },
  gemini: {
    wire: google,
    tools: { shell: "run_shell_command", read: "read_file", write: "write_file" },
    program: NODE,
    args: [installed("@google/gemini-cli/bundle/gemini.js"), "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
    settings: {
      ...quiet,
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { disableLoopDetection: true },
    },
    env: (url: string) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "made-up",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    }),
  },
  qwen: {
    wire: openai,
    tools: { shell: "run_shell_command", read: "read_file", write: "write_file" },
    program: NODE,
    args: [installed("@qwen-code/qwen-code/cli-entry.js"), "--approval-mode", "yolo"],
    settings: {
      ...quiet,
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
    },
    env: (url: string) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "made-up", OPENAI_MODEL: "scripted" }),
  },
};

export type AgentName = keyof typeof AGENTS;

/** One headless run in the scratch project, in which the model makes `calls`, one per turn. */
export async function runAgent(name: AgentName, box: Scratch, calls: Call[], env = {}) {
  const agent = AGENTS[name];
  if (!box.exists(`~/.${name}/settings.json`)) box.write(`~/.${name}/settings.json`, agent.settings);
  const TMPDIR = join(box.root, "tmp");
  mkdirSync(TMPDIR, { recursive: true });
  const { url, turns } = await startModel(agent.wire, calls);
  const child = spawn(agent.program, [...agent.args, "-p", "Follow the script."], {
    cwd: box.project,
    env: { ...box.env, TMPDIR, ...agent.env(url), ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 120_000,
    killSignal: "SIGKILL",
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { turns, told: turns.at(-1) ?? "", output: stdout + stderr, code };
}
