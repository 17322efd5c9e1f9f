// Codely's protocol: deny with JSON.
import { json } from "node:stream/consumers";

const { tool_input } = await json(process.stdin);
if (/\brm\b/.test(tool_input.command))
  console.log(JSON.stringify({ decision: "deny", reason: "Nothing is deleted here." }));
