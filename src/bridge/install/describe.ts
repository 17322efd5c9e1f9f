// Install results as text for a person.
import { createTwoFilesPatch } from "diff";
import { maskSecrets } from "../../core/secrets.ts";
import { excerpt } from "../../core/text.ts";
import { type Effect, HOSTS, type Limit } from "../../dialects/hosts/index.ts";
import type { FileChange } from "./draft.ts";
import type { AgentInstall } from "./index.ts";
import type { Verification } from "./verify.ts";

const EFFECTS: Readonly<Record<Effect, string>> = {
  deny: "deny",
  stop: "stop",
  retry: "retry",
  ask: "ask",
  context: "context",
  tool_input: "a rewrite of the arguments",
  tool_response: "a rewrite of the result",
  llm_request: "a rewrite of the request",
  llm_response: "a rewrite of the reply",
  toolConfig: "tool selection",
  tailToolCall: "a tail call",
  clearContext: "clearing the context",
};

function limitLines(limits: readonly Limit[]): string[] {
  const groups = new Map<string, { hostEvent: string; instead: string; effects: Set<string> }>();
  for (const { hostEvent, instead, effect } of limits) {
    const group = groups.get(hostEvent + instead) ?? { hostEvent, instead, effects: new Set() };
    groups.set(hostEvent + instead, group);
    group.effects.add(EFFECTS[effect]);
  }
  return [...groups.values()].map(
    ({ hostEvent, instead, effects }) => `${hostEvent}: ${[...effects].join(", ")} (becomes a ${instead})`,
  );
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`  ${heading}`, ...lines.map((line) => `    ${line}`)] : [];
}

export function describeInstall(install: AgentInstall, state: string): string {
  const { agent, file, events, dialects, hooks, limits, caveats, switchedOff } = install;
  const { title, dialect } = HOSTS[agent];
  const label = (hook: AgentInstall["hooks"][number]): string =>
    `${hook.event}  ${excerpt(maskSecrets(hook.name), 60)} (${hook.dialect}, ${hook.scope})`;
  const running = hooks.filter(({ heldBack }) => !heldBack).map(label);
  const bridged =
    dialects === "all" ? "all" : [...new Set(["hookrail", ...dialects])].filter((name) => name !== dialect).join(", ");
  return [
    `${title}: ${state} ${file}`,
    `  Events: ${events.join(", ")}`,
    `  Dialects: ${bridged} (${title} runs its own hooks itself)`,
    ...section("Hooks that run there:", running.length > 0 ? running : ["none yet"]),
    ...section(
      "Hooks that do not:",
      hooks.flatMap((hook) => (hook.heldBack ? `${label(hook)}: ${hook.heldBack}` : [])),
    ),
    ...section(`What ${title} cannot honour:`, [...limitLines(limits), ...caveats]),
    ...(switchedOff ? [`  Warning: ${title} will not call hookrail while ${switchedOff}.`] : []),
    ...(agent === "codely" || agent === "dotcraft"
      ? [`  ${title} asks you to trust a new entry before it runs it.`]
      : []),
  ].join("\n");
}

export function diffOf({ file, before = "", after = "" }: FileChange): string {
  return maskSecrets(createTwoFilesPatch(file, file, before, after, undefined, undefined, { context: 1 })).replace(
    /^(Index: .*\n)?=+\n/,
    "",
  );
}

export function describeVerification({ agent, scope, problem }: Verification): string {
  return `${HOSTS[agent].title} (${scope}): ${problem ? `not live: ${problem}` : "live. The canary was denied."}`;
}
