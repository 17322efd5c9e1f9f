// Claude Code's protocol: rewrite a call with updatedInput.
import { basename } from "node:path";
import { json } from "node:stream/consumers";

const { tool_input } = await json(process.stdin);
if (tool_input.file_path.endsWith(".md")) {
  const updatedInput = { ...tool_input, file_path: `docs/${basename(tool_input.file_path)}` };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } }));
}
