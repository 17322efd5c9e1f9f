import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const notes = { greeting: "Hello, Ada", vault: "The code is 1234" };
const server = new McpServer({ name: "notes", version: "1.0.0" });
server.registerTool("lookup", { inputSchema: { key: z.string() } }, ({ key }) => ({
  content: [{ type: "text", text: notes[key] ?? "No such note" }],
  isError: !(key in notes),
}));
await server.connect(new StdioServerTransport());
