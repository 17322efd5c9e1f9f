import { readFileSync } from "node:fs";

const { command } = JSON.parse(readFileSync(0, "utf8")).tool_input;
const answer = /\brm\s+-rf\b/.test(command) ? { decision: "deny", reason: "No recursive deletes." } : {};
console.log(JSON.stringify(answer));
