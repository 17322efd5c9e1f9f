// The Markdown files that shape the agent: context files, subagents, skills and slash commands.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { messageOf } from "../core/errors.ts";
import { asText } from "../core/json.ts";
import { homeDir, isInside, stateDir } from "../core/places.ts";
import { excerpt } from "../core/text.ts";
import type { Hooks } from "../engine/api.ts";
import { readMarkdown, readText } from "./markdown.ts";

export interface Definition {
  name: string;
  description: string;
  body: string;
  file: string;
  /** For a subagent: its tools, by any dialect's names. Absent: all. */
  tools?: string[];
  disallowedTools?: string[];
}

export interface Library {
  instructions: { file_path: string; memory_type: "user" | "project"; text: string }[];
  agents: Definition[];
  skills: Definition[];
  commands: Definition[];
}

const CONTEXT_FILES: readonly string[] = ["AGENTS.md", "CODELY.md", "GEMINI.md", "QWEN.md", "CLAUDE.md"];
const FOLDERS: readonly string[] = [".hookrail", ".codely-cli", ".gemini", ".qwen", ".claude"];

const GENERAL_AGENT: Definition = {
  name: "general-purpose",
  description: "any task that is best done apart from this conversation",
  body: "You are a subagent. Do the task with your tools, then report the result.",
  file: "",
};

function namesIn(field: unknown): string[] | undefined {
  const names = typeof field === "string" ? field.split(",") : field;
  return Array.isArray(names) ? names.map((name) => String(name).trim()) : undefined;
}

function definitionIn(file: string): Definition {
  const { fields, body } = readMarkdown(file);
  const name = asText(fields.name) ?? (basename(file) === "SKILL.md" ? basename(dirname(file)) : basename(file, ".md"));
  return {
    ...{ name, body, file, description: excerpt(asText(fields.description) ?? body) },
    tools: namesIn(fields.tools),
    disallowedTools: namesIn(fields.disallowedTools),
  };
}

/** A file that cannot be read costs that file, and a warning. */
export function readLibrary({ projectDir, env }: Hooks, warn: (message: string) => void): Library {
  function readAll<T>(files: string[], inProject: boolean, read: (file: string) => T): T[] {
    return files.flatMap((file) => {
      try {
        // A cloned repository must not send the user's other files to the model.
        if (inProject && !isInside(realpathSync(projectDir), realpathSync(file)))
          throw new Error(`${file} is left out, as it links to a file outside the project.`);
        return [read(file)];
      } catch (error) {
        warn(messageOf(error));
        return [];
      }
    });
  }
  const instructions = (folder: string, memory_type: "user" | "project"): Library["instructions"] =>
    readAll(
      CONTEXT_FILES.map((name) => join(folder, name)).filter(existsSync),
      memory_type === "project",
      (file_path) => ({ file_path, memory_type, text: readText(file_path) }),
      // One of these files is often a link to another, or its copy.
    ).filter(({ text }, index, all) => all.findIndex((first) => first.text === text) === index);
  const definitions = (pattern: string, builtIn: Definition[] = []): Definition[] => {
    const under = (root: string): string[] =>
      FOLDERS.flatMap((folder) => globSync(pattern, { cwd: join(root, folder), absolute: true }).sort());
    const all = [
      ...readAll(under(projectDir), true, definitionIn),
      ...readAll(under(homeDir(env)), false, definitionIn),
      ...builtIn,
    ];
    return all.filter(({ name }, index) => all.findIndex((first) => first.name === name) === index);
  };
  return {
    instructions: [...instructions(stateDir(env), "user"), ...instructions(projectDir, "project")],
    agents: definitions("agents/**/*.md", [GENERAL_AGENT]),
    skills: definitions("skills/*/SKILL.md"),
    commands: definitions("commands/*.md"),
  };
}
