// Draws docs/panel.svg: sets up a throwaway project, fires real events at it, and copies the panel cell by cell.
// Run `npm run build` first.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadHooks } from "hookrail";
import { runHooksCommand, trustProject } from "hookrail/manage";

const COLUMNS = 80;
const [CELL, ROW, MARGIN] = [8.4, 19, 20];
const CLASSES = { 1: "bold", 2: "dim", 31: "red", 32: "green", 33: "yellow", 36: "cyan" };
const STYLE = `text { fill: #d5dae2; }
.bold { font-weight: bold; fill: #fff; } .dim { fill: #8b95a5; } .red { fill: #ff8a80; }
.green { fill: #7fd68f; } .yellow { fill: #e8c468; } .cyan { fill: #6fcfe0; }`;

async function realPanel(home) {
  const projectDir = join(home, "shop");
  const env = { PATH: process.env.PATH, HOME: home, HOOKRAIL_SYSTEM_DIR: join(home, "etc") };
  const write = (file, text) => {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  };
  const settings = (file, hooks) => write(file, JSON.stringify({ hooks }));
  const on = (matcher, name, command) => [{ matcher, hooks: [{ type: "command", name, command }] }];

  write("shop/guard.sh", 'if grep -q "push --force"; then echo "No force pushes." >&2; exit 2; fi');
  write("shop/env.sh", 'if grep -q "[.]env"; then echo "That file holds secrets." >&2; exit 2; fi');
  settings(".hookrail/settings.json", { AfterTool: on(undefined, "audit-log", 'cat >> "$HOME/audit.jsonl"') });
  settings("shop/.codely-cli/settings.json", { enabled: true, PreToolUse: on("Bash", "no-force-push", "sh guard.sh") });
  settings("shop/.gemini/settings.json", { BeforeTool: on("write_file|replace", "protect-env", "sh env.sh") });
  const options = { projectDir, env, dialects: "all" };
  trustProject(options);
  settings("shop/.qwen/settings.json", { Stop: on(undefined, "test-gate", "npm test") });

  const hooks = await loadHooks(options);
  const session = hooks.openSession();
  const shell = (command) => ({ tool_name: "run_shell_command", tool_input: { command } });
  const edit = (file_path) => ({ tool_name: "write_file", tool_input: { file_path, content: "" } });
  const calls = [shell("git status"), edit("src/cart.ts"), shell("npm test")];
  for (const call of [...Array(6).fill(calls).flat(), edit(".env"), shell("git commit"), shell("git push --force")]) {
    const { decision } = await session.fire("BeforeTool", call);
    if (decision === "continue") await session.fire("AfterTool", { ...call, tool_response: { llmContent: "ok" } });
  }
  const output = { isTTY: true, columns: COLUMNS, hasColors: () => true };
  const panel = await runHooksCommand("/hooks panel", { hooks, output });
  await hooks.close();
  return panel;
}

/** Each word is placed by itself, so that the columns line up in any font. */
function draw(line, row) {
  const words = [];
  let column = 0;
  for (const part of `[0m${line}`.split("\x1b")) {
    const [, code, text] = /^\[(\d+)m(.*)$/.exec(part);
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      const x = (MARGIN + (column + index) * CELL).toFixed(1);
      const style = CLASSES[code] ? ` class="${CLASSES[code]}"` : "";
      words.push(`<tspan x="${x}"${style}>${word.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</tspan>`);
    }
    column += text.length;
  }
  return `<text y="${MARGIN + (row + 0.75) * ROW}">${words.join(" ")}</text>`;
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "hookrail-picture-")));
const panel = await realPanel(home).finally(() => rmSync(home, { recursive: true }));
const lines = ["$ hookrail panel", ...panel.split("\n")];
const [width, height] = [COLUMNS * CELL + 2 * MARGIN, lines.length * ROW + 2 * MARGIN];
writeFileSync(
  join(import.meta.dirname, "../docs/panel.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img"
 font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">
<title>The output of hookrail panel</title>
<style>${STYLE}</style>
<rect width="100%" height="100%" rx="8" fill="#171b22"/>
${lines.map(draw).join("\n")}
</svg>
`,
);
