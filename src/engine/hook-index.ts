// Finds the hooks that match an event. It depends on nothing that changes between firings, so its results are kept.
import { type EventName, isToolEvent, type McpContext } from "../core/events.ts";
import type { Entry } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { ToolNames } from "../core/tool-names.ts";
import { MATCH_ALL } from "../dialects/common/matchers.ts";
import { protocolOf } from "../dialects/index.ts";
import { type EventRule, type Matcher, type Protocol, ruleOf } from "../dialects/protocol.ts";

/** An entry, ready to be tried against events. */
export interface Candidate {
  entry: Entry;
  protocol: Protocol;
  rule: EventRule;
  /** For a trusted guard that has been edited or broken: what stands in its place now, if anything does. */
  standIn?: { successors: readonly Entry[]; fingerprint: string };
  /** Its file no longer has it, but the session does. */
  retained?: boolean;
  /** Its matcher misses, but only by how this name is spelled. */
  nearMiss?: string;
}

export const NO_CANDIDATES: readonly Candidate[] = [];
const MOST_CACHED_TOOLS: number = 2000;

export function candidateFor(entry: Entry, event: EventName): Candidate {
  const protocol = protocolOf(entry);
  return { entry, protocol, rule: ruleOf(protocol, entry.vendorEvent) ?? { event, grants: [] } };
}

const MATCHERS: WeakMap<Entry, Matcher> = new WeakMap();

export function matcherOf({ entry, protocol, rule }: Candidate): Matcher {
  const text = entry.matcher?.trim() ?? "";
  if (text === "" || text === "*") return MATCH_ALL;
  const matcher = MATCHERS.get(entry) ?? protocol.matcher(text, rule.event);
  MATCHERS.set(entry, matcher);
  return matcher;
}

const folded = (name: string): string =>
  name
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[.。]$/, "");

/** The name that a matcher would have hit, but for case, full-width characters or a full stop. */
function misspelledName(
  { entry, protocol: { vocabulary, toolAliases } }: Candidate,
  tool: string,
  tools: ToolNames,
): string | undefined {
  if (!vocabulary) return undefined;
  const name = tools.nameIn(vocabulary, tool);
  const names = [name, ...(toolAliases?.get(name) ?? [])];
  const listed = entry.matcher?.split(/[|｜]/) ?? [];
  return names.find((known) => listed.some((part) => folded(part) === folded(known)));
}

/** The candidates of one event. */
export class HookIndex {
  readonly all: readonly Candidate[];
  readonly #tools: ToolNames;
  readonly #byTool: Map<string, readonly Candidate[]> | undefined;

  constructor(event: EventName, candidates: readonly Candidate[], tools: ToolNames) {
    this.all = candidates;
    this.#tools = tools;
    this.#byTool = isToolEvent(event) ? new Map() : undefined;
  }

  matching(fields: JsonObject): readonly Candidate[] {
    if (this.all.length === 0) return NO_CANDIDATES;
    if (!this.#byTool) return this.#filter(fields);
    const mcp = fields.mcp_context as McpContext | undefined;
    const key = mcp ? `${fields.tool_name}\0${mcp.server_name}\0${mcp.tool_name}` : (fields.tool_name as string);
    let matched = this.#byTool.get(key);
    if (!matched) {
      if (this.#byTool.size >= MOST_CACHED_TOOLS) this.#byTool.clear();
      matched = this.#filter(fields);
      this.#byTool.set(key, matched);
    }
    return matched;
  }

  #filter(fields: JsonObject): readonly Candidate[] {
    return this.all.flatMap((candidate) => {
      if (matcherOf(candidate).test(fields, this.#tools)) return candidate;
      const nearMiss =
        this.#byTool && !candidate.standIn && misspelledName(candidate, String(fields.tool_name), this.#tools);
      return nearMiss ? { ...candidate, nearMiss } : [];
    });
  }
}
