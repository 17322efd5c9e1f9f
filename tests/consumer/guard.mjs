import { json } from "node:stream/consumers";

const { tool_input } = await json(process.stdin);
if (tool_input.command.includes("publish")) process.exitCode = 2;
