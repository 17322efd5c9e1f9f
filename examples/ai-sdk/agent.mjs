// OPENAI_BASE_URL=... OPENAI_API_KEY=... OPENAI_MODEL=... node examples/ai-sdk/agent.mjs "Your prompt"
import * as ai from "ai";
import { loadHooks } from "hookrail";
import { withHooks } from "hookrail/ai-sdk";
import { model, tools } from "./yours.mjs";

const hooks = await loadHooks({ dialects: "all" });
const { streamText, lifecycle } = withHooks(ai, hooks.openSession());
const result = streamText({ model, tools, prompt: process.argv[2], stopWhen: ai.stepCountIs(20) });
for await (const text of result.textStream) process.stdout.write(text);
await lifecycle.end();
await hooks.close();
