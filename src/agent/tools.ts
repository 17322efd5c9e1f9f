import { jsonSchema, type ToolSet, tool } from "ai";
import { z } from "zod";
import type { Hooks } from "../engine/api.ts";
import { builtInTools, readOnlyTools, type Tool, type ToolResult } from "../tools/index.ts";
import { defineTool, ToolError, type ToolFactory } from "../tools/tool.ts";
import type { Definition, Library } from "./library.ts";

export interface ToolSetup {
  hooks: Hooks;
  library: Library;
  yolo: boolean;
  activateSkill(name: string): void;
  /** Resolves to the subagent's last reply. */
  delegate(agent: Definition, prompt: string, signal: AbortSignal | undefined): Promise<string>;
}

const said = (text: string): ToolResult => ({ llmContent: text, returnDisplay: text });
const menu = (items: readonly Definition[]): string =>
  items.map(({ name, description }) => `\n- ${name}: ${description}`).join("");

function pick(items: readonly Definition[], name: string): Definition {
  const found = items.find((item) => item.name === name);
  if (!found) throw new ToolError("invalid_tool_params", `"${name}" is none of:${menu(items)}`);
  return found;
}

// The list lives in the conversation. The lifecycle follows it, and fires the todo events.
const todoTool: ToolFactory = defineTool({
  name: "write_todos",
  description: "Replace your list of todos. Use it to plan work of several steps, and keep it current.",
  readOnly: true,
  schema: z.object({
    todos: z.array(
      z.object({
        description: z.string().min(1),
        status: z.enum(["pending", "in_progress", "completed", "cancelled"]),
      }),
    ),
  }),
  run: async ({ todos }) =>
    said(todos.map(({ description, status }) => `[${status}] ${description}`).join("\n") || "No todos."),
});

function agentTool({ library, delegate }: ToolSetup): ToolFactory {
  return defineTool({
    name: "invoke_agent",
    description: `Hand a task to a subagent, which sees only your prompt. The agents:${menu(library.agents)}`,
    // Each of the subagent's own calls is asked about.
    readOnly: true,
    schema: z.object({ agent_name: z.string(), prompt: z.string().min(1) }),
    run: async ({ agent_name, prompt }, _workspace, signal) =>
      said(await delegate(pick(library.agents, agent_name), prompt, signal)),
  });
}

function skillTool({ library, activateSkill }: ToolSetup): ToolFactory {
  return defineTool({
    name: "activate_skill",
    description: `Load a skill's instructions. The skills:${menu(library.skills)}`,
    readOnly: true,
    schema: z.object({ name: z.string() }),
    async run({ name }) {
      const { body, file } = pick(library.skills, name);
      activateSkill(name);
      return said(`From ${file}:\n\n${body}`);
    },
  });
}

export function agentTools(setup: ToolSetup): Tool[] {
  const { projectDir } = setup.hooks;
  // The commands that a model writes have no use for the key that pays for it.
  const { OPENAI_API_KEY: _key, ...env } = setup.hooks.env;
  const all = builtInTools({ projectDir, env });
  // Reading is never asked about, so it stays inside the project.
  const files = setup.yolo ? all : [...all.filter(({ readOnly }) => !readOnly), ...readOnlyTools(projectDir)];
  const own = [todoTool, agentTool(setup), ...(setup.library.skills.length > 0 ? [skillTool(setup)] : [])];
  return [...files, ...own.map((create) => create({ projectDir, env, confined: true }))];
}

export function toolSetOf(tools: readonly Tool[]): ToolSet {
  const entries = tools.map(({ name, description, parameters, validate, run }) => {
    const inputSchema = jsonSchema(parameters, {
      validate(value) {
        const problem = validate(value);
        return problem ? { success: false, error: new Error(problem) } : { success: true, value };
      },
    });
    const execute = async (input: unknown, { abortSignal }: { abortSignal?: AbortSignal }): Promise<ToolResult> => {
      const { changed: _changed, ...result } = await run(input, { signal: abortSignal });
      return result;
    };
    return [name, tool({ description, inputSchema, execute })];
  });
  return Object.fromEntries(entries);
}
