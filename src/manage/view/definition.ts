import { type Entry, type HandlerSpec, isHook } from "../../core/hook.ts";
import type { Page } from "./page.ts";
import { styled } from "./spans.ts";
import { duration } from "./words.ts";

function pairs(values: Readonly<Record<string, string>>, separator: string): string {
  return Object.entries(values)
    .map((pair) => pair.join(separator))
    .join("\n");
}

function showHandler(page: Page, handler: HandlerSpec): void {
  switch (handler.type) {
    case "command":
      page.quote("command", handler.command);
      page.quote("arguments", JSON.stringify(handler.args));
      page.field("shell", handler.shell);
      break;
    case "http":
      page.quote("posts to", handler.url);
      page.quote("headers", pairs(handler.headers, ": "));
      break;
    case "prompt":
    case "agent":
      page.quote(handler.type, handler.prompt);
      page.field("model", handler.model);
      break;
    case "module":
      page.quote("module", handler.path);
      break;
    case "function":
      break;
    default:
      handler satisfies never;
  }
  if ("env" in handler) page.quote("sets", pairs(handler.env, "="));
}

/** What an entry runs and when, uncut. */
export function showDefinition(page: Page, entry: Entry): void {
  page.field("matcher", entry.matcher);
  page.field("only in", entry.owner && `the ${entry.owner.kind} ${entry.owner.name}`);
  if (!isHook(entry)) {
    page.quote("written", JSON.stringify(entry.written.handler));
    return;
  }
  page.field("if", entry.condition);
  showHandler(page, entry.handler);
  page.field("asks for", entry.allowedEnvVars.length > 0 && styled("yellow", entry.allowedEnvVars.join(", ")));
  const manner = [
    `for up to ${duration(entry.timeoutMs)}`,
    entry.once && "once a session",
    entry.sequential && "in sequence",
    entry.perChunk && "on each chunk",
    entry.background && "in the background",
    entry.background === "rewake" && "and may wake the agent",
  ];
  page.field("runs", manner.filter(Boolean).join(", ") + (entry.onFailure === "block" ? "; a failure blocks" : ""));
}
