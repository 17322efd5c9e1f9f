import type { EventFields, Todo } from "../core/events.ts";
import { asText, isObject } from "../core/json.ts";
import { goesOn } from "../core/verdict.ts";
import { reasonOf } from "./channel.ts";
import type { Turn } from "./turn.ts";

export interface TodoChanges {
  /** Resolves to the reason, if a hook refuses the write. */
  validate(): Promise<string | undefined>;
  written(): Promise<void>;
}

/** Follows the calls to a host's todo tool, each of which writes the whole list. */
export class TodoList {
  #current: Map<string, Todo> = new Map();
  /** Most todo tools have no ids, so a todo is known by its text. */
  readonly #idOfText: Map<string, string> = new Map();

  #read(items: unknown[]): Todo[] {
    return items.filter(isObject).map((item) => {
      const content = asText(item.content) ?? asText(item.description) ?? "";
      if (!this.#idOfText.has(content)) this.#idOfText.set(content, String(this.#idOfText.size + 1));
      return { id: String(item.id ?? this.#idOfText.get(content)), content, status: asText(item.status) ?? "pending" };
    });
  }

  /** Undefined for a call to any other tool. */
  changesIn(turn: Turn, { tool_name, tool_input }: EventFields<"BeforeTool">): TodoChanges | undefined {
    const { kind, args } = turn.channel.session.hooks.tools.view("gemini", { name: tool_name, args: tool_input });
    if (kind !== "todos" || !Array.isArray(args.todos)) return undefined;
    const all_todos = this.#read(args.todos);
    const before = this.#current;

    async function announce(phase: "validation" | "postWrite"): Promise<string | undefined> {
      for (const { id, content, status } of all_todos) {
        const fields = { todo_id: id, todo_content: content, all_todos, phase };
        const previous = before.get(id)?.status;
        const verdicts = [];
        if (previous === undefined) verdicts.push(await turn.fire("TodoCreated", { ...fields, todo_status: status }));
        // One that arrives completed counts too, or rewording a todo would get it past the hook.
        if (status === "completed" && previous !== "completed") {
          verdicts.push(await turn.fire("TodoCompleted", { ...fields, previous_status: previous ?? "pending" }));
        }
        const refusal = verdicts.find(({ decision }) => !goesOn(decision));
        if (refusal && phase === "validation") return reasonOf(refusal);
      }
      return undefined;
    }

    return {
      validate: () => announce("validation"),
      written: async () => {
        this.#current = new Map(all_todos.map((todo) => [todo.id, todo]));
        await announce("postWrite");
      },
    };
  }
}
