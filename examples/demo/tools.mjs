// Ordinary AI SDK tools. They know nothing of hooks.
import { execSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { tool } from "ai";
import { z } from "zod";

export function toolsIn(cwd) {
  return {
    run_shell_command: tool({
      inputSchema: z.object({ command: z.string() }),
      execute: ({ command }) => execSync(command, { cwd, encoding: "utf8" }),
    }),
    write_file: tool({
      inputSchema: z.object({ file_path: z.string(), content: z.string() }),
      execute({ file_path, content }) {
        const path = resolve(cwd, file_path);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
        return `Wrote ${file_path}.`;
      },
    }),
  };
}
