import { type EventName, isToolEvent } from "../../core/events.ts";
import { type Spelling, spellingOf, TOOL_KINDS, type Vocabulary } from "../../core/tool-table.ts";
import { claudePattern, claudeProtocol } from "../claude/protocol.ts";
import { eitherOf, exactNames, onTarget, regexPattern, targetIn, toolNameIn } from "../common/matchers.ts";
import { geminiFamilyPayload, geminiProtocol, rulesByOurNames } from "../gemini/protocol.ts";
import type { EventRule, Grant, Matcher, Protocol } from "../protocol.ts";

/** For each tool, its other names in these vocabularies. */
export function aliasesIn(vocabularies: readonly Vocabulary[]): ReadonlyMap<string, readonly string[]> {
  const namesOf = ({ name, aliases = [] }: Spelling): string[] => [name, ...aliases];
  return new Map(
    TOOL_KINDS.map((kind) => [
      spellingOf(kind, "gemini").name,
      vocabularies.flatMap((vocabulary) => namesOf(spellingOf(kind, vocabulary))),
    ]),
  );
}

// Codely's own pages and projects call some tools by these names.
const TOOL_ALIASES: ReadonlyMap<string, readonly string[]> = aliasesIn(["gemini"]);

/** A tool's other names count only when the matcher lists them. */
export function toolMatcher(text: string, event: EventName, aliases: ReadonlyMap<string, readonly string[]>): Matcher {
  const { test, problem } = regexPattern(text);
  const listed = exactNames(text.replace(/[\^$()]/g, ""), /\|/);
  return onTarget("gemini", event, {
    problem,
    test: (name) => test(name) || (aliases.get(name) ?? []).some(listed.test),
  });
}

function codelyMatcher(text: string, event: EventName): Matcher {
  if (isToolEvent(event)) return toolMatcher(text, event, TOOL_ALIASES);
  if (event !== "FileChanged") {
    const exactIn = (vocabulary: Vocabulary): Matcher => onTarget(vocabulary, event, exactNames(text, /\|/));
    // Claude Code's configs are pasted in under this shared name, with a word that Codely does not have.
    return event === "Notification" ? eitherOf(exactIn("gemini"), exactIn("claude")) : exactIn("gemini");
  }
  const { test, problem } = regexPattern(text);
  return {
    problem,
    test: (fields, tools) =>
      test(toolNameIn("gemini", fields, tools)) || test(targetIn("gemini", event, fields, tools)),
  };
}

export const codelyProtocol: Protocol = {
  ...geminiProtocol,
  key: "codely",
  family: "codely",
  toolAliases: TOOL_ALIASES,
  events: {
    ...geminiProtocol.events,
    ...rulesByOurNames({
      SessionStart: ["deny", "stop", "context"],
      BeforeToolSelection: ["toolConfig", "stop"],
      AfterToolFailure: [],
      PermissionRequest: [],
      PermissionDenied: [],
      PostCompress: [],
      SubagentStart: [],
      SubagentStop: [],
      FileChanged: [],
    }),
  },
  otherEvents: [...claudeProtocol.otherEvents, ...Object.keys(claudeProtocol.events)],
  syntax: { ...geminiProtocol.syntax, types: ["command", "http", "prompt", "agent"], honoursOnce: () => true },
  answers: { ...geminiProtocol.answers, rewriteKeys: ["tool_input", "updatedInput"], suppressHidesMessage: true },
  matcher: codelyMatcher,
  payload: geminiFamilyPayload,
  projectVariables: ["CODELY_PROJECT_DIR", "CODELY_CWD", ...geminiProtocol.projectVariables],
  variables: ({ session_id, transcript_path }) => ({
    CODELY_SESSION_ID: session_id,
    GEMINI_SESSION_ID: session_id,
    CODELY_TRANSCRIPT_PATH: transcript_path,
  }),
};

// An alias keeps Codely's powers, so it grants no approval, and its advisory events stay advisory.
const ALIAS_GRANTS: Readonly<Record<string, readonly Grant[]>> = {
  PreToolUse: ["deny", "stop", "ask", "context", "rewrite"],
  PostToolUse: ["deny", "feedback", "stop", "context", "rewrite", "tailToolCall"],
  PostToolUseFailure: [],
  UserPromptSubmit: ["deny", "stop", "context", "text-context"],
  Stop: ["retry", "stop", "clearContext"],
  PreCompact: [],
  PostCompact: [],
};

/** For the Claude Code events that a file of `base`'s layout accepts: Claude's input, and either's output. */
export function aliasProtocol(base: Protocol): Protocol {
  const rules = Object.entries(claudeProtocol.events).flatMap(([name, rule]): [string, EventRule][] => {
    const grants = ALIAS_GRANTS[name];
    return grants ? [[name, { ...rule, grants }]] : [];
  });
  return {
    ...base,
    key: `${base.key}-alias`,
    family: "codely-alias",
    vocabulary: "claude",
    events: Object.fromEntries(rules),
    syntax: { ...base.syntax, timeoutUnitMs: () => 1000, followsCwd: true },
    matcher: (text, event) => {
      const claude = claudeProtocol.matcher(text, event);
      // In Codely itself, it meets Codely's own tool names too. But "all but Read" must not find that tool as read_file.
      if (!isToolEvent(event) || /\(\?<?!|\[\^/.test(text)) return claude;
      return eitherOf(claude, onTarget("gemini", event, claudePattern(text, event)));
    },
    payload: claudeProtocol.payload,
  };
}
