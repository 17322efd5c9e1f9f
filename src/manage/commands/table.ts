import type { ManageCommand } from "./command.ts";

export const WORKBENCH_COMMANDS: readonly ManageCommand[] = [
  {
    usage: "panel",
    aliases: ["list"],
    description: "list hooks with their state, statistics and recent runs",
    run: async (call) => (await import("./looking.ts")).panel(call),
  },
  {
    usage: "browse",
    description: "look through events, matchers and hooks",
    run: async (call) => (await import("./looking.ts")).browse(call),
  },
  {
    usage: "logs [hook] [count]",
    description: "show what the latest runs printed",
    options: { "-f, --follow": "go on showing runs as they happen" },
    run: async (call) => (await import("./looking.ts")).logs(call),
  },
  {
    usage: "test [hook] [event] [json]",
    description: "run one hook on mock input, or check a table of cases",
    options: { "--cases <file>": "fire each case in the file and compare its verdict" },
    run: async (call) => (await import("./trying.ts")).test(call),
  },
  {
    usage: "dry-run <event> [json]",
    description: "show which hooks would run on mock input, and why",
    options: { "--execute": "run them too" },
    run: async (call) => (await import("./trying.ts")).dryRun(call),
  },
  {
    usage: "enable [hook]",
    description: "undo `disable`",
    options: { "--all": "every hook" },
    run: async (call) => (await import("./switching.ts")).enable(call),
  },
  {
    usage: "disable [hook]",
    description: "switch a hook off for you, without editing its file",
    options: { "--all": "every hook" },
    run: async (call) => (await import("./switching.ts")).disable(call),
  },
];

const YES: Record<string, string> = { "-y, --yes": "do not ask" };

export const TRUST_COMMANDS: readonly ManageCommand[] = [
  {
    usage: "trust-project",
    description: "trust the folder, its options and all its hooks",
    options: YES,
    run: async (call) => (await import("./trusting.ts")).trust(call),
  },
  {
    usage: "trust-folder",
    description: "trust the folder, but none of its hooks or options yet",
    options: YES,
    run: async (call) => (await import("./trusting.ts")).trustFolder(call),
  },
  {
    usage: "trust <hook>",
    description: "trust one hook, by number, fingerprint or name; or `options`",
    options: YES,
    run: async (call) => (await import("./trusting.ts")).trust(call),
  },
  {
    usage: "untrust [hook]",
    description: "forget one hook, or the whole project",
    run: async (call) => (await import("./trusting.ts")).untrust(call),
  },
];

export const SESSION_COMMANDS: readonly ManageCommand[] = [
  {
    usage: "check",
    description: "find mistakes in the settings files",
    run: async (call) => (await import("./session.ts")).check(call),
  },
  {
    usage: "reload",
    description: "read the hooks' definitions again",
    run: async (call) => (await import("./session.ts")).reload(call),
  },
];
