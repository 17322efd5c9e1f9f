// Type-checked by scripts/check-package.mjs against the installed package.
import { loadHooks } from "hookrail";
import { defineHook } from "hookrail/hook";

const session = (await loadHooks({ dialects: ["claude"] })).openSession();

session.on("BeforeTool", (event) => (event.tool_name === "shell" ? { decision: "deny", reason: "no" } : undefined));
session.on("AfterAgent", async ({ prompt_response }) => ({ decision: "retry", reason: prompt_response }));
// @ts-expect-error Nothing can be denied when a session ends.
session.on("SessionEnd", () => ({ decision: "deny" }));
// @ts-expect-error A prompt is required.
await session.fire("BeforeAgent", {});

export const prompt: string = (await session.fire("BeforeAgent", { prompt: "Go" })).input.prompt;
export default defineHook({ BeforeTool: ({ tool_input }) => ({ tool_input: { ...tool_input, checked: true } }) });
