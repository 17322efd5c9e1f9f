// What your agent has already: a model and some tools.
import { readdir } from "node:fs/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { tool } from "ai";
import { z } from "zod";

const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey, OPENAI_MODEL: name } = process.env;

export const model = createOpenAICompatible({ name: "openai", baseURL, apiKey })(name);
export const tools = {
  list_directory: tool({
    description: "List the files in a folder",
    inputSchema: z.object({ dir_path: z.string() }),
    execute: ({ dir_path }) => readdir(dir_path),
  }),
};
