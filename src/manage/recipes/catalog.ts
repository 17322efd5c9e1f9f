// What `hookrail add` offers: for each recipe, its entries in the settings and the options that its file starts with.
import { UsageError } from "../../core/errors.ts";
import type { EventName } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { didYouMean } from "../../core/suggest.ts";
import { detectFormatters, detectTestCommand } from "./detect.ts";
import type * as factories from "./recipes.entry.ts";

export interface Recipe {
  name: string;
  summary: string;
  factory: keyof typeof factories;
  /** `fields` go into the handler. */
  entries: readonly { event: EventName; matcher?: string; fields?: JsonObject }[];
  /** The lines between the braces of its options, and what the user has yet to fill in. */
  start(projectDir: string): { options: string[]; todo?: string };
}

const list = (items: readonly string[]): string => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;
const AUDITED: readonly EventName[] = [
  "SessionStart",
  "BeforeAgent",
  "BeforeTool",
  "PermissionDenied",
  "AfterTool",
  "SessionEnd",
];

export const RECIPES: readonly Recipe[] = [
  {
    name: "dangerous-commands",
    summary: "Refuses shell commands that destroy what cannot be brought back.",
    factory: "dangerousCommands",
    entries: [{ event: "BeforeTool", matcher: "^(run_shell_command|monitor)$" }],
    start: () => ({
      options: [
        '// Built-in rules to change, such as "force-push": "ask". Each can be "deny", "ask" or "off".',
        "rules: {},",
        '// Your own patterns, such as "terraform destroy *". Each is tried on every command of a line.',
        "deny: [],",
        "ask: [],",
        "allow: [],",
      ],
    }),
  },
  {
    name: "protected-paths",
    summary: "Keeps the agent from reading secret files and from changing read-only ones.",
    factory: "protectedPaths",
    entries: [{ event: "BeforeTool" }],
    start: () => ({
      options: [
        "// Patterns as in .gitignore. ~/ is the home folder.",
        `secret: ${list([".env", ".env.*", "*.pem", "~/.ssh", "~/.aws", "~/.gnupg", "~/.netrc"])},`,
        `readOnly: ${list([".git", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "Cargo.lock", "uv.lock"])},`,
        `except: ${list([".env.example", ".env.sample", ".env.template"])},`,
      ],
    }),
  },
  {
    name: "secret-masking",
    summary: "Masks keys and tokens in what tools return, before the model reads it.",
    factory: "secretMasking",
    entries: [
      { event: "AfterTool", fields: { onFailure: "block" } },
      { event: "BeforeTool", matcher: "^write_file$" },
    ],
    start: () => ({ options: ["// Further shapes to mask, such as /acme_[a-z0-9]{32}/.", "patterns: [],"] }),
  },
  {
    name: "format-after-edit",
    summary: "Formats each file that the agent writes or edits.",
    factory: "formatAfterEdit",
    entries: [{ event: "AfterTool", matcher: "^(write_file|replace)$", fields: { timeout: "30s" } }],
    start: (projectDir) => {
      const found = Object.entries(detectFormatters(projectDir));
      return {
        options: [
          '// A pattern and a program, such as "*.py": ["black", "-q"]. The path of the file is added at the end.',
          "formatters: {",
          ...found.map(([pattern, command]) => `  "${pattern}": ${list(command)},`),
          "},",
        ],
        todo: found.length > 0 ? undefined : 'No formatter was found. Name yours under "formatters"',
      };
    },
  },
  {
    name: "test-gate",
    summary: "Runs the tests after a turn that changed files, and sends the agent back while they fail.",
    factory: "testGate",
    entries: [
      { event: "BeforeAgent" },
      { event: "AfterAgent", fields: { timeout: "10m", statusMessage: "Running the tests" } },
    ],
    start: (projectDir) => {
      const command = detectTestCommand(projectDir);
      return {
        options: ['// A program and its arguments, such as ["make", "test"].', `command: ${list(command ?? [])},`],
        todo: command ? undefined : 'No test command was found. Name yours under "command"',
      };
    },
  },
  {
    name: "audit-log",
    summary: "Writes each prompt and tool call to a log, with secrets masked.",
    factory: "auditLog",
    entries: AUDITED.map((event) => ({ event, fields: event === "BeforeTool" ? { onFailure: "continue" } : {} })),
    start: () => ({
      options: [
        '// The log goes to ~/.hookrail/audit/, or to a folder that you name as dir: "...".',
        "maxLength: 2000,",
      ],
    }),
  },
];

export function recipeNamed(name: string): Recipe {
  const recipe = RECIPES.find((known) => known.name === name);
  if (recipe) return recipe;
  const names = RECIPES.map((known) => known.name);
  throw new UsageError(`There is no recipe "${name}".${didYouMean(name, names)} The recipes are ${names.join(", ")}.`);
}

export function recipeSource({ summary, factory }: Recipe, options: readonly string[]): string {
  return `// ${summary}
import { defineHook } from "hookrail/hook";
import { ${factory} } from "hookrail/recipes";

export default defineHook(
  ${factory}({
${options.map((line) => `    ${line}`).join("\n")}
  }),
);
`;
}
