// One-liners whose exit code or output does not say what their author meant.
import { parse } from "unbash";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { isToolEvent } from "../../core/events.ts";
import { protocolOf } from "../../dialects/index.ts";
import { readCommandLine } from "../../shell/commands.ts";
import { isWindowsShell } from "../../shell/windows.ts";
import { type Patient, warning } from "./finding.ts";

const TEST_THEN_ACT: RegExp = /^(\[\[? |test )[^;|\n]*&&[^;\n]*$/;

export function examineInlineCommand({ hook }: Patient): Diagnostic[] {
  if (hook.handler.type !== "command" || hook.handler.args) return [];
  const line = hook.handler.command.trim();
  const found: Diagnostic[] = [];
  const report = (code: string, message: string): void => void found.push(warning(hook, "command", code, message));

  const [mistake] = line.length < 2000 && !isWindowsShell(hook.handler.shell ?? "") ? (parse(line).errors ?? []) : [];
  if (mistake) {
    report(
      "bad-command",
      `The shell cannot read this command (${mistake.message}), so it exits with 2, as a hook that denies does. Check its quotes.`,
    );
  }
  if (line.length < 2000 && TEST_THEN_ACT.test(line) && !line.includes("||")) {
    report(
      "false-test-fails",
      'When its test is false, this command exits with 1, which counts as a failure. Write it as "if ...; then ...; fi".',
    );
  }
  if (line.includes("additionalContext") && !line.includes("hookSpecificOutput")) {
    report("misplaced-context", '"additionalContext" is read only inside "hookSpecificOutput". Move it there.');
  }
  const expectsJson = protocolOf(hook).answers.plainText === "message" && isToolEvent(hook.event);
  const manager = readCommandLine(line).commands.find(({ program }) => /^(npm|pnpm|yarn)$/.test(program));
  if (expectsJson && manager && !/[>|]|\s(-s|--silent)\b/.test(line.replaceAll("||", ""))) {
    report(
      "noisy-stdout",
      `${manager.program} prints text where JSON is expected, so the agent learns nothing from it. Send it to stderr with ">&2", and add "|| exit 2" to report a failure.`,
    );
  }
  return found;
}
