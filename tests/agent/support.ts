import { EVENT_NAMES } from "../../src/core/events.ts";
import { call, type Step, scriptedModel } from "../support/model.ts";
import { command, group, prints, scratch } from "../support/scratch.ts";

export const sh = (line: string) => call("run_shell_command", { command: line });
export const delegate = (agent_name = "general-purpose") => call("invoke_agent", { agent_name, prompt: "Look" });
export const only = (...hooks: unknown[]) => [group(undefined, ...hooks)];
export const adds = (additionalContext: string) => command(prints({ hookSpecificOutput: { additionalContext } }));

/** Appends its input to ~/events.jsonl. */
const spy = command('printf "%s\\n" "$(cat)" >> "$HOME/events.jsonl"', { name: "spy" });
export const spies = (events: readonly string[] = EVENT_NAMES) =>
  Object.fromEntries(events.map((event) => [event, only(spy)]));

/** A project in which `hookrail run` talks to a scripted model. */
export async function project(...script: Step[]) {
  const t = scratch();
  const model = await scriptedModel(...script);
  Object.assign(t.env, model.env);
  let scripts = 0;

  /** A Node hook that prints what this function makes of its input. */
  function hook(answer: (event: any) => unknown, fields = {}) {
    const file = `hooks/hook-${++scripts}.mjs`;
    t.write(
      file,
      `import { json } from "node:stream/consumers";\nconsole.log(JSON.stringify((${answer})(await json(process.stdin)) ?? {}));\n`,
    );
    return command(`node ${file}`, fields);
  }

  async function configure(file: string, settings: unknown) {
    t.write(file, settings);
    await t.trust();
  }

  const events = (name?: string): any[] =>
    (t.exists("~/events.jsonl") ? t.read("~/events.jsonl") : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => name === undefined || event.hook_event_name === name);

  return {
    ...t,
    ...{ model, hook, configure, events },
    own: (hooks: object) => configure(".hookrail/settings.json", { hooks }),
    codely: (hooks: object) => configure(".codely-cli/settings.json", { hooks: { enabled: true, ...hooks } }),
    /** The names of the events so far. How often a reply is displayed before its end depends on timing. */
    order: () => events().flatMap((event) => (event.is_final === false ? [] : event.hook_event_name)),
    run: (prompt = "Do the task", ...flags: string[]) => t.cli(["run", "-p", prompt, "--yolo", ...flags]),
  };
}
