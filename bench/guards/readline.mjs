#!/usr/bin/env node
import { createHash } from "node:crypto";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";

let text = "";
for await (const line of createInterface({ input: process.stdin })) text += line;
const { command } = JSON.parse(text).tool_input;
await appendFile(join(process.env.HOME, "audit.log"), `${createHash("sha256").update(command).digest("hex")}\n`);
if (command.startsWith("rm ")) {
  console.error("No deletes.");
  process.exit(2);
}
