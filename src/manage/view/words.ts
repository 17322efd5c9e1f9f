// How the same facts are worded on every screen.
import { join, relative } from "node:path";
import { type Environment, homeDir, isInside } from "../../core/places.ts";
import type { HookStatus } from "../../engine/api.ts";
import type { HookSummary } from "../summary.ts";
import { dim, type Span, type Style, styled, type Text } from "./spans.ts";

export interface Place {
  projectDir: string;
  env: Environment;
}

const STATUS_STYLES: Record<HookStatus, Style> = {
  active: "green",
  untrusted: "yellow",
  modified: "red",
  disabled: "dim",
  duplicate: "dim",
  skipped: "red",
};

export function statusText(status: HookStatus): Span {
  return styled(STATUS_STYLES[status], status);
}

export function decisionText(decision: string): Span {
  if (decision === "continue" || decision === "allow") return styled("green", decision);
  return styled(decision === "ask" || decision === "retry" ? "yellow" : "red", decision);
}

export function resultText({ outcome, decision }: { outcome: string; decision: string }): Span {
  return outcome === "ok" ? decisionText(decision) : styled("red", `failed: ${outcome}`);
}

export function duration(ms: number): string {
  if (ms >= 999.5) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${ms < 9.95 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

/** In local time. The date is left out if it is today's. */
export function clock(time: string): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  const today = date.toDateString() === new Date().toDateString();
  return today ? local.slice(11, 19) : `${local.slice(0, 10)} ${local.slice(11, 16)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** From a clause, such as a hook's `why`. */
export function sentence(clause: string = ""): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?]$/.test(clause) ? "" : ".");
}

export function fromHome(path: string, env: Environment): string {
  return isInside(homeDir(env), path) ? join("~", relative(homeDir(env), path)) : path;
}

export function shortPath(path: string, { projectDir, env }: Place): string {
  return isInside(projectDir, path) ? relative(projectDir, path) : fromHome(path, env);
}

/** Long enough to give to `trust`, `test` and the rest. */
export function shortFingerprint(fingerprint: string): string {
  return fingerprint.slice(0, 8);
}

export function dotted(parts: readonly Text[]): Text {
  return parts.filter(Boolean).map((part, at) => (at === 0 ? part : [dim(" · "), part]));
}

export function aliasTag({ claudeAlias }: HookSummary): Text {
  return claudeAlias && styled("cyan", `(CC: ${claudeAlias})`);
}

export function originOf(hook: HookSummary): Text {
  return dotted([
    aliasTag(hook),
    dim(`${hook.dialect} ${hook.scope}`),
    hook.type !== "command" && dim(hook.type),
    dim(shortFingerprint(hook.fingerprint)),
    hook.matcher && dim(`on ${hook.matcher}`),
  ]);
}
