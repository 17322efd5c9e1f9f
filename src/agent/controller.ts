// What the user types, and the session that it goes to.
import { UsageError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import { runHooksCommand } from "../manage/slash.ts";
import { Conversation, type Settings } from "./conversation.ts";
import { deleteSession, findSession, listSessions } from "./transcript.ts";

export interface Response {
  text: string;
  from: "model" | "command";
}

interface Command {
  help: string;
  run(controller: Controller, args: string, signal: AbortSignal): Promise<string> | string;
}

const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>(
  Object.entries({
    help: {
      help: "list the commands",
      run: ({ settings: { library } }) =>
        [
          ...[...COMMANDS].map(([name, { help }]) => ({ name, description: help })),
          ...library.commands,
          ...library.skills,
        ]
          .map(({ name, description }) => `/${name.padEnd(12)} ${description}`)
          .join("\n"),
    },
    hooks: {
      help: "inspect, test, trust and switch hooks",
      run: ({ settings: { hooks, screen }, conversation }, args, signal) =>
        runHooksCommand(`/hooks ${args}`, {
          hooks,
          session: conversation.lifecycle.session,
          signal,
          ...screen.streams,
        }),
    },
    compact: {
      help: "[wishes] replace the conversation with a summary",
      async run({ conversation }, args, signal) {
        await conversation.compact("manual", args, signal);
        return "Compacted.";
      },
    },
    clear: { help: "start a new session", run: (controller, _args, signal) => controller.switchTo("clear", signal) },
    sessions: {
      help: "list this project's sessions, the latest first",
      run: ({ settings }) => listSessions(settings.hooks).join("\n") || "No sessions.",
    },
    resume: {
      help: "[id] carry on an earlier session",
      run(controller, args, signal) {
        const { session } = controller.conversation.lifecycle;
        return controller.switchTo("resume", signal, findSession(session.hooks, args, session.id));
      },
    },
    delete: {
      help: "<id> delete an earlier session",
      async run({ settings, conversation: { lifecycle } }, args) {
        if (args === "") throw new UsageError("Say which session: /delete <id>. /sessions lists them.");
        const id = findSession(settings.hooks, args);
        if (id === lifecycle.session.id)
          throw new UsageError("That is the current session. Leave it with /clear first.");
        deleteSession(settings.hooks, id);
        await lifecycle.notify("SessionDelete", { deleted_session_id: id });
        return `Deleted ${id}.`;
      },
    },
    exit: {
      help: "leave",
      run(controller) {
        controller.done = true;
        return "";
      },
    },
  } satisfies Record<string, Command>),
);

export class Controller {
  readonly settings: Settings;
  conversation: Conversation;
  /** Whether the user has asked to leave. */
  done: boolean = false;

  constructor(settings: Settings, resumed?: string) {
    this.settings = settings;
    this.conversation = new Conversation(settings, resumed);
  }

  async switchTo(source: "clear" | "resume", signal: AbortSignal, id?: string): Promise<string> {
    const next = new Conversation(this.settings, id);
    await this.conversation.end(source === "clear" ? "clear" : "other");
    this.conversation = next;
    await next.start(source, signal);
    return `Session ${next.lifecycle.session.id}.`;
  }

  /** A prompt or a slash command. Throws a HookBlock. */
  async submit(line: string, signal: AbortSignal): Promise<Response> {
    const { conversation, settings } = this;
    // A prompt may well begin with a path.
    const [, name, args = ""] = /^\/([\w:-]+)(?:\s+(.*))?$/s.exec(line.trim()) ?? [];
    if (name === undefined) return { from: "model", text: await conversation.send(line, signal) };
    const command = COMMANDS.get(name);
    if (command) return { from: "command", text: await command.run(this, args, signal) };

    const { commands, skills } = settings.library;
    const definition = [...commands, ...skills].find((each) => each.name === name);
    if (!definition) {
      const names = [...COMMANDS.keys(), ...[...commands, ...skills].map((each) => each.name)];
      throw new UsageError(`There is no command /${name}.${didYouMean(name, names) || " /help lists them."}`);
    }
    const { body } = definition;
    const expanded = body.includes("$ARGUMENTS")
      ? body.replaceAll("$ARGUMENTS", () => args)
      : `${body}\n\n${args}`.trim();
    const prompt = await conversation.lifecycle.expand(
      { command_name: name, command_args: args, prompt: expanded },
      { signal },
    );
    if (skills.includes(definition)) conversation.activateSkill(name);
    return { from: "model", text: await conversation.send(prompt, signal) };
  }
}
