// The guard as a service on a free loopback port, which it prints.
import { createServer } from "node:http";

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const { command } = JSON.parse(Buffer.concat(chunks)).tool_input;
    const answer = /\brm\s+-rf\b/.test(command) ? { decision: "deny", reason: "No recursive deletes." } : {};
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
});
server.listen(0, "127.0.0.1", () => process.stdout.write(String(server.address().port)));
process.stdin.on("end", () => process.exit()).resume();
