import type { DialectName, Scope } from "../core/hook.ts";
import type { HookInfo, HookStatus } from "../engine/api.ts";

/** A hook in a report: plain data, without its definition. */
export interface HookSummary {
  index: number;
  name: string;
  event: string;
  /** The Claude Code event under which it stands in a Codely or hookrail file. */
  claudeAlias?: string;
  matcher?: string;
  dialect: DialectName;
  scope: Scope;
  type: string;
  timeoutMs: number;
  status: HookStatus;
  why?: string;
  fingerprint: string;
  file: string;
  line: number;
}

export function summaryOf({ entry, policy: _policy, ...info }: HookInfo): HookSummary {
  const takesAliases = entry.dialect === "codely" || entry.dialect === "hookrail";
  return {
    ...info,
    claudeAlias: takesAliases && entry.vendorEvent !== info.event ? entry.vendorEvent : undefined,
    matcher: entry.matcher,
    file: entry.file,
    line: entry.line,
  };
}
