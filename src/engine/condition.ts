// A hook's `if` rule. Whenever the answer is in doubt, the hook runs.
import { excerpt } from "../core/text.ts";
import { compileDotcraftRule } from "./conditions/dotcraft-rule.ts";
import { compilePermissionRule } from "./conditions/permission-rule.ts";
import { parseRule, type Test } from "./conditions/rule.ts";

export interface Condition {
  holds: Test;
  /** What is wrong with a malformed rule, which holds for every call. */
  problem?: string;
}

export function compileCondition(rule: string, style: "permission-rule" | "dotcraft"): Condition {
  const parsed = parseRule(rule);
  if (typeof parsed === "string") {
    const problem = `The "if" rule "${excerpt(rule, 80)}" ${parsed}. Until it is fixed, the hook runs on every call that its matcher selects.`;
    return { holds: () => true, problem };
  }
  return { holds: style === "dotcraft" ? compileDotcraftRule(parsed) : compilePermissionRule(parsed) };
}
