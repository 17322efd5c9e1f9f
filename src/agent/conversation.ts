import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as ai from "ai";
import { type HookedAgent, withHooks } from "../adapters/ai-sdk/index.ts";
import { UsageError } from "../core/errors.ts";
import type { EventFields } from "../core/events.ts";
import type { ToolCall } from "../core/verdict.ts";
import type { Hooks } from "../engine/api.ts";
import { resolveModel } from "../handlers/prompt/model.ts";
import { HookBlock, type HostEvent, type Lifecycle, type Question } from "../lifecycle/index.ts";
import type { Streams } from "../manage/terminal.ts";
import type { Tool } from "../tools/index.ts";
import type { Definition, Library } from "./library.ts";
import { agentTools, toolSetOf } from "./tools.ts";
import { Transcript, transcriptPath } from "./transcript.ts";
import { work } from "./work.ts";

const CHARACTERS_PER_TOKEN: number = 4;
const SUMMARY_PROMPT: string =
  "Summarize this conversation for your own later use: the goal, what is done, what is left, and the files and facts that matter.";

/** How a conversation reaches its user. */
export interface Screen {
  /** For `/hooks`, which reads keys itself. */
  streams?: Streams;
  onEvent(event: HostEvent): void;
  ask?(question: Question): Promise<boolean>;
  onText?(text: string): void;
  onCall?(call: ToolCall): void;
}

export interface Settings {
  hooks: Hooks;
  /** Its name at the endpoint. */
  model: string | undefined;
  library: Library;
  screen: Screen;
  yolo: boolean;
  /** In tokens. */
  compactAt: number;
}

/** One session of the reference agent. */
export class Conversation {
  readonly lifecycle: Lifecycle;
  readonly #settings: Settings;
  readonly #sdk: HookedAgent<typeof ai>;
  readonly #transcript: Transcript;
  readonly #tools: Tool[];

  constructor(settings: Settings, id: string = randomUUID()) {
    const { hooks, model, library, screen, yolo } = settings;
    this.#settings = settings;
    this.#transcript = new Transcript(transcriptPath(hooks, id));
    const fields = {
      transcript_path: this.#transcript.path,
      cwd: hooks.projectDir,
      permission_mode: yolo ? "yolo" : "default",
      model,
    };
    const session = hooks.openSession({ id, fields });
    this.#tools = agentTools({
      hooks,
      library,
      yolo,
      activateSkill: (name) => this.activateSkill(name),
      delegate: (...args) => this.#delegate(...args),
    });
    this.#sdk = withHooks(ai, session, {
      sequential: true,
      ask: screen.ask,
      policy: ({ name }) => (yolo || this.#tools.find((tool) => tool.name === name)?.readOnly ? "allow" : "ask"),
      models: (name) => this.#model(name),
      onMessage: (message) => this.#transcript.add(message),
      onEvent: (event) => {
        if (event.type === "clear-context") this.#transcript.reset();
        screen.onEvent(event);
      },
    });
    this.lifecycle = this.#sdk.lifecycle;
    for (const name of this.#transcript.skills) session.activateSkill(name);
  }

  activateSkill(name: string): void {
    this.lifecycle.session.activateSkill(name);
    this.#transcript.skills.add(name);
  }

  /** Throws a HookBlock. An abort ends only the wait: no turn begins before the hooks have answered. */
  async start(source: "startup" | "resume" | "clear", signal: AbortSignal): Promise<void> {
    await Promise.race([this.#announce(source), signal.aborted || once(signal, "abort")]);
    signal.throwIfAborted();
  }

  async #announce(source: EventFields<"SessionStart">["source"]): Promise<void> {
    await this.lifecycle.start(source);
    for (const { file_path, memory_type } of this.#settings.library.instructions) {
      await this.lifecycle.notify("InstructionsLoaded", { file_path, memory_type, load_reason: "session_start" });
    }
  }

  async end(reason: EventFields<"SessionEnd">["reason"]): Promise<void> {
    await this.lifecycle.end(reason);
    this.#transcript.close();
  }

  #model(name: string | undefined = this.#settings.model): Promise<ai.LanguageModel> {
    return resolveModel({ name, env: this.#settings.hooks.env });
  }

  #system(role: string): string {
    const { hooks, library } = this.#settings;
    const instructions = library.instructions.map(({ file_path, text }) => `From ${file_path}:\n${text}`);
    return [
      role,
      `You work in ${hooks.projectDir}. Text in hook_context tags comes from the user's hooks.`,
      ...instructions,
    ].join("\n\n");
  }

  /** One turn. Resolves to the last reply. Throws a HookBlock. */
  async send(prompt: string, signal: AbortSignal): Promise<string> {
    const { screen, compactAt } = this.#settings;
    const model = await this.#model();
    const transcript = this.#transcript;
    const { messages } = transcript;
    if (messages.length > 0 && JSON.stringify(messages).length > compactAt * CHARACTERS_PER_TOKEN) {
      await this.compact("auto", "", signal).catch((error: unknown) => {
        // A hook that forbids compaction has not forbidden the prompt.
        if (!(error instanceof HookBlock && error.decision === "deny" && error.event === "PreCompress")) throw error;
      });
    }
    const system = this.#system(
      "You are a careful coding agent. Use the tools to do what the user asks, then say briefly what you did.",
    );
    const { onText, onCall } = screen;
    return work(
      {
        agent: this.lifecycle,
        sdk: this.#sdk,
        transcript,
        model,
        system,
        tools: toolSetOf(this.#tools),
        onText,
        onCall,
      },
      prompt,
      signal,
    );
  }

  async compact(trigger: "manual" | "auto", instructions: string, signal: AbortSignal): Promise<void> {
    const { messages } = this.#transcript;
    if (messages.length === 0) throw new UsageError("There is nothing to compact yet.");
    await this.lifecycle.compact({ trigger, instructions, signal }, async (wishes) => {
      const aside = this.lifecycle.aside();
      const { text } = await this.#sdk.forAgent(aside).generateText({
        model: await this.#model(),
        messages: [...messages, { role: "user", content: `${SUMMARY_PROMPT}\n\n${wishes}`.trim() }],
        abortSignal: signal,
      });
      if (aside.latest?.block) throw aside.latest.block;
      if (text.trim() === "") throw new Error("The model gave no summary, so the conversation is kept as it is.");
      this.#transcript.reset();
      this.#transcript.add({ role: "user", content: `A summary of our conversation so far:\n\n${text}` });
      return text;
    });
  }

  async #delegate(definition: Definition, prompt: string, signal: AbortSignal | undefined): Promise<string> {
    const { hooks, screen } = this.#settings;
    const model = await this.#model();
    const id = randomUUID();
    const transcript = new Transcript(transcriptPath(hooks, this.lifecycle.session.id, id));
    const agent = this.lifecycle.subagent(definition.name, { id, transcriptPath: transcript.path });
    const sdk = this.#sdk.forAgent(agent, { onMessage: (message) => transcript.add(message) });
    const { tools: granted = ["*"], disallowedTools = [] } = definition;
    const isIn = (list: string[], name: string): boolean =>
      list.some((each) => each === "*" || hooks.tools.same(each, name));
    // A rule such as Bash(rm *) is not read, so all of its tool is withheld.
    const withheld = ["invoke_agent", ...disallowedTools.map((rule) => rule.replace(/\(.*/s, ""))];
    const isGranted = ({ name }: Tool): boolean => isIn(granted, name) && !isIn(withheld, name);
    const tools = toolSetOf(this.#tools.filter(isGranted));
    return work(
      { agent, sdk, transcript, model, system: this.#system(definition.body), tools, onCall: screen.onCall },
      prompt,
      signal,
    );
  }
}
