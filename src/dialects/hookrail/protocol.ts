import { EVENT_NAMES, isToolEvent, rowOf } from "../../core/events.ts";
import type { JsonObject } from "../../core/json.ts";
import { VOCABULARIES } from "../../core/tool-table.ts";
import { aliasesIn, codelyProtocol, toolMatcher } from "../codely/protocol.ts";
import { eitherOf, onTarget, regexPattern } from "../common/matchers.ts";
import type { EventRule, Grant, Protocol } from "../protocol.ts";

export const afterTodoIsWritten = ({ phase }: JsonObject): boolean => phase === "postWrite";

const withStopAsDeny = (powers: readonly Grant[]): readonly Grant[] =>
  powers.includes("deny") ? [...powers, "stop-denies"] : powers;

/** Every event, with everything that it allows. */
const ALL_EVENTS: Record<string, EventRule> = Object.fromEntries(
  EVENT_NAMES.map((event) => [
    event,
    {
      event,
      grants: withStopAsDeny(rowOf(event).powers),
      advisory: event.startsWith("Todo") ? afterTodoIsWritten : undefined,
    },
  ]),
);

const TOOL_ALIASES: ReadonlyMap<string, readonly string[]> = aliasesIn(VOCABULARIES);

/** Codely's protocol, with the events that Codely lacks. */
export const hookrailProtocol: Protocol = {
  ...codelyProtocol,
  key: "hookrail",
  events: { ...ALL_EVENTS, ...codelyProtocol.events },
  syntax: { ...codelyProtocol.syntax, timeoutUnits: true, failsClosedOn: ["BeforeTool"] },
  toolAliases: TOOL_ALIASES,
  matcher: (text, event) => {
    if (isToolEvent(event)) return toolMatcher(text, event, TOOL_ALIASES);
    return event === "InstructionsLoaded"
      ? onTarget("gemini", event, regexPattern(text))
      : codelyProtocol.matcher(text, event);
  },
  projectVariables: ["HOOKRAIL_PROJECT_DIR", ...codelyProtocol.projectVariables],
};

export const moduleProtocol: Protocol = {
  ...hookrailProtocol,
  key: "module",
  family: "module",
  events: ALL_EVENTS,
  syntax: { ...hookrailProtocol.syntax, types: ["module"] },
  answers: { ...hookrailProtocol.answers, approvals: ["allow", "approve"], approvesRequestsAtTop: true },
  // One worker serves many sessions.
  variables: () => ({}),
};

/** A function hook is the host's own code, so it sees events as the host fired them. */
export const functionProtocol: Protocol = {
  ...moduleProtocol,
  key: "function",
  family: "function",
  vocabulary: undefined,
  matcher: (text, event) => {
    if (!isToolEvent(event)) return hookrailProtocol.matcher(text, event);
    const { test } = regexPattern(text);
    return eitherOf(hookrailProtocol.matcher(text, event), { test: (fields) => test(String(fields.tool_name)) });
  },
  payload: ({ fields }) => fields,
};
