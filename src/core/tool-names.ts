import { resolve } from "node:path";
import { changesBetween, withChanges } from "./changes.ts";
import { UsageError } from "./errors.ts";
import type { McpContext } from "./events.ts";
import type { JsonObject } from "./json.ts";
import { mcpName, mcpToolOf } from "./mcp-names.ts";
import { didYouMean } from "./suggest.ts";
import {
  argumentFit,
  hasTellingArgument,
  type Renames,
  renameKeys,
  reversed,
  translateArguments,
} from "./tool-arguments.ts";
import { spellingOf, TOOL_KINDS, type ToolKind, VOCABULARIES, type Vocabulary } from "./tool-table.ts";
import type { ToolCall } from "./verdict.ts";

/**
 * A host's own tools, each mapped to any dialect's name for a built-in one:
 * `{ sh: "shell", save: { tool: "write_file", args: { where: "file_path" } } }`.
 */
export type HostTools = Readonly<Record<string, string | { tool: string; args?: Readonly<Record<string, string>> }>>;

/** A call as one vocabulary spells it. */
export interface ToolView extends ToolCall {
  /** Absent for a tool that is not built in. */
  kind?: ToolKind;
  mcp?: McpContext;
  /** Turns a complete set of rewritten arguments back into the caller's. What was not changed comes back as it was. */
  restore(args: JsonObject): JsonObject;
}

interface KnownTool {
  kind: ToolKind;
  vocabularies: Vocabulary[];
  /** From the host's argument names to the vocabulary's. */
  renames: Renames;
}

const BUILT_IN: Map<string, KnownTool> = new Map();
for (const kind of TOOL_KINDS) {
  for (const vocabulary of VOCABULARIES) {
    const { name, aliases = [], variants = {} } = spellingOf(kind, vocabulary);
    for (const spelled of [name, ...aliases, ...Object.keys(variants)]) {
      BUILT_IN.set(spelled, {
        kind,
        vocabularies: [...(BUILT_IN.get(spelled)?.vocabularies ?? []), vocabulary],
        renames: Object.entries(variants[spelled] ?? {}),
      });
    }
  }
}

function vocabularyOf({ kind, vocabularies }: KnownTool, args: JsonObject): Vocabulary {
  let [best = "gemini"] = vocabularies;
  if (vocabularies.length === 1 || !hasTellingArgument(args)) return best;
  for (const next of vocabularies) if (argumentFit(kind, next, args) > argumentFit(kind, best, args)) best = next;
  return best;
}

function isVariant(name: string, kind: ToolKind, vocabulary: Vocabulary): boolean {
  const { variants } = spellingOf(kind, vocabulary);
  return variants !== undefined && Object.hasOwn(variants, name);
}

// Claude Code and Qwen Code send absolute paths, and guards written for them compare prefixes, which `..` would get around.
function withAbsolutePath(
  args: JsonObject,
  kind: ToolKind,
  vocabulary: Vocabulary,
  cwd: string | undefined,
): JsonObject {
  const key = kind === "notebook" ? "notebook_path" : "file_path";
  const path = args[key];
  const expectsAbsolute = vocabulary === "claude" || vocabulary === "qwen";
  if (!expectsAbsolute || cwd === undefined || typeof path !== "string" || /^~([\\/]|$)/.test(path)) return args;
  const absolute = resolve(cwd, path);
  return absolute === path ? args : { ...args, [key]: absolute };
}

/** Translates tool calls between the host's names and each dialect's. */
export class ToolNames {
  readonly #host: Map<string, KnownTool> = new Map();

  constructor(hostTools: HostTools = {}) {
    for (const [name, mapping] of Object.entries(hostTools)) {
      const { tool, args = {} } = typeof mapping === "string" ? { tool: mapping } : mapping;
      const known = BUILT_IN.get(tool);
      if (!known) {
        const hint = didYouMean(String(tool), [...BUILT_IN.keys()]) || ' Use a name such as "shell" or "write_file".';
        throw new UsageError(`The tool "${name}" is mapped to "${tool}", which is not a built-in tool.${hint}`);
      }
      this.#host.set(name, { ...known, renames: Object.entries(args) });
    }
  }

  #find(name: string): KnownTool | undefined {
    return this.#host.get(name) ?? BUILT_IN.get(name.trim());
  }

  kindOf(name: string): ToolKind | undefined {
    return this.#find(name)?.kind;
  }

  nameIn(vocabulary: Vocabulary, name: string, mcpContext?: McpContext): string {
    const mcp = mcpToolOf(name, mcpContext);
    if (mcp) return mcpName(vocabulary, mcp, name);
    const kind = this.kindOf(name);
    return kind && !isVariant(name, kind, vocabulary) ? spellingOf(kind, vocabulary).name : name;
  }

  /** Whether two names, of any dialects, mean one tool. */
  same(a: string, b: string): boolean {
    return a === b || this.nameIn("gemini", a) === this.nameIn("gemini", b);
  }

  view(vocabulary: Vocabulary, call: ToolCall, place: { mcp?: McpContext; cwd?: string } = {}): ToolView {
    const name = this.nameIn(vocabulary, call.name, place.mcp);
    const mcp = mcpToolOf(call.name, place.mcp);
    const known = mcp ? undefined : this.#find(call.name);
    if (!known) return { name, args: call.args, mcp, restore: (args) => args };
    const { kind } = known;
    const renames = isVariant(call.name, kind, vocabulary) && !this.#host.has(call.name) ? [] : known.renames;
    const given = renameKeys(call.args, renames);
    const from = vocabularyOf(known, given);
    const args = withAbsolutePath(translateArguments(kind, given, from, vocabulary), kind, vocabulary, place.cwd);
    const back = (seen: JsonObject): JsonObject =>
      renameKeys(translateArguments(kind, seen, vocabulary, from), reversed(renames));
    return {
      name,
      args,
      kind,
      restore: (rewritten) => withChanges(call.args, changesBetween(back(args), back(rewritten))),
    };
  }

  /** The same call to the tool `name`, which is another name for the same tool. */
  retarget(call: ToolCall, name: string): ToolCall {
    const target = name === call.name ? undefined : this.#find(name);
    const [vocabulary] = target?.vocabularies ?? [];
    if (!target || !vocabulary) return { name, args: call.args };
    return { name, args: renameKeys(this.view(vocabulary, call).args, reversed(target.renames)) };
  }

  /** A call that a hook asks for, spelled as the host that made `sample` would spell it. */
  likeHost(call: ToolCall, sample: ToolCall): ToolCall {
    const kind = this.kindOf(call.name);
    const own = [...this.#host].find(([, tool]) => tool.kind === kind);
    if (own) return this.retarget(call, own[0]);
    const known = BUILT_IN.get(sample.name);
    if (!known) return call;
    const { name, args } = this.view(vocabularyOf(known, sample.args), call);
    return { name: this.same(name, sample.name) ? sample.name : name, args };
  }
}
