// Compiled by types.test.ts against the built declarations, and never run.
import * as ai6 from "ai";
import * as ai7 from "ai7";
import type { Session } from "hookrail";
import { withHooks } from "hookrail/ai-sdk";
import { z } from "zod";

const inputSchema = z.object({ n: z.number() });

export async function onSix(session: Session): Promise<number | undefined> {
  const { generateText, streamText } = withHooks(ai6, session, { ask: ({ call }) => call.name === "double" });
  const tools = { double: ai6.tool({ inputSchema, execute: async ({ n }) => n * 2 }) };
  streamText({ model: "m", prompt: "p", tools }).toUIMessageStreamResponse();
  const agent = new (withHooks(ai6, session).ToolLoopAgent)({ model: "m", tools });
  await ai6.createAgentUIStreamResponse({ agent, uiMessages: [] });
  // @ts-expect-error: only version 7 has this option
  await generateText({ model: "m", prompt: "p", toolApproval: {} });
  return (await generateText({ model: "m", prompt: "p", tools })).staticToolResults[0]?.output;
}

export async function onSeven(session: Session): Promise<number | undefined> {
  const { generateText, streamText } = withHooks(ai7, session);
  const tools = { double: ai7.tool({ inputSchema, execute: async ({ n }) => n * 2 }) };
  const { ToolLoopAgent } = withHooks(ai7, session);
  const agent = new ToolLoopAgent({ model: "m", tools, output: ai7.Output.object({ schema: inputSchema }) });
  (await agent.generate({ prompt: "p" })).output.n.toFixed();
  // @ts-expect-error: there is no such tool
  streamText({ model: "m", prompt: "p", tools, activeTools: ["triple"] });
  const result = await generateText({ model: "m", prompt: "p", tools, toolApproval: { double: "approved" } });
  return result.staticToolResults[0]?.output;
}
