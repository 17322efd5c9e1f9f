import * as v from "valibot";
import { excerpt } from "../../../core/text.ts";
import { fitsCommand } from "../../../engine/conditions/command-rule.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import { DANGERS, type Danger } from "./dangers.ts";
import { checkOptions, patternList, readShellCall } from "./shared.ts";

type Ruling = "deny" | "ask" | "off";

export interface DangerousCommandsOptions {
  /** Changes what a built-in rule decides. `unreadable` is for a line that picks its program as it runs. */
  rules?: Partial<Record<keyof typeof DANGERS | "unreadable", Ruling>>;
  /** Patterns as in `Bash(...)`, tried on each command of a line. */
  deny?: string[];
  ask?: string[];
  /** Commands that no rule applies to. */
  allow?: string[];
}

const OPTIONS: v.GenericSchema<unknown, Required<DangerousCommandsOptions>> = v.strictObject({
  rules: v.optional(
    v.record(v.picklist([...Object.keys(DANGERS), "unreadable"]), v.picklist(["deny", "ask", "off"])),
    {},
  ),
  deny: patternList,
  ask: patternList,
  allow: patternList,
});

function listed(patterns: readonly string[], decision: Danger["decision"]): Danger[] {
  return patterns.map((pattern) => ({
    decision,
    because: `fits "${pattern}" in the "${decision}" list`,
    applies: (command) => fitsCommand(pattern, command),
  }));
}

function shown({ words, redirects }: SimpleCommand): string {
  const redirected = redirects.filter(({ operator }) => operator.includes(">"));
  return excerpt(
    [...words, ...redirected.map(({ operator, target }) => ({ text: operator + target.text }))]
      .map(({ text }) => text)
      .join(" "),
    120,
  );
}

/** Refuses shell commands that destroy what cannot be brought back. */
export function dangerousCommands(options: DangerousCommandsOptions = {}): HookHandlers {
  const { rules, deny, ask, allow } = checkOptions("dangerousCommands", OPTIONS, options);
  const builtIn = Object.entries(DANGERS).flatMap(([name, danger]): Danger[] => {
    const decision = rules[name as keyof typeof DANGERS] ?? danger.decision;
    return decision === "off" ? [] : [{ ...danger, decision, because: `${danger.because} (rule "${name}")` }];
  });
  const dangers = [...builtIn, ...listed(deny, "deny"), ...listed(ask, "ask")];
  const unreadable = rules.unreadable ?? "ask";

  return {
    BeforeTool(event) {
      if (event.tool_name !== "run_shell_command" && event.tool_name !== "monitor") return;
      const { commands, doubt, folders } = readShellCall(event);
      const judged = commands.filter((command) => !allow.some((pattern) => fitsCommand(pattern, command)));
      for (const decision of ["deny", "ask"] as const) {
        for (const { because, applies } of dangers.filter((danger) => danger.decision === decision)) {
          const command = judged.find((some) => applies(some, folders));
          if (command) return { decision, reason: `"${shown(command)}" ${because}.` };
        }
        if (doubt && unreadable === decision) {
          return {
            decision,
            reason: 'What this line runs cannot be told by reading it. Spell the commands out (rule "unreadable").',
          };
        }
      }
    },
  };
}
