// What the browser shows at each level: events, matchers, hooks, and one hook's details.
import { isEventName } from "../../core/events.ts";
import type { HookInfo } from "../../engine/api.ts";
import { summaryOf } from "../summary.ts";
import { showDefinition } from "../view/definition.ts";
import type { Page } from "../view/page.ts";
import { dim, styled, type Text } from "../view/spans.ts";
import type { Column } from "../view/table.ts";
import {
  aliasTag,
  counted,
  dotted,
  type Place,
  sentence,
  shortFingerprint,
  shortPath,
  statusText,
} from "../view/words.ts";
import { OCCASIONS } from "./occasions.ts";
import type { Branch } from "./tree.ts";

export interface Choice {
  cells: Text[];
  open(): Screen;
}

export type Screen = { title: string } & ({ columns: Column[]; choices: Choice[] } | { show(page: Page): void });

function showDetails(page: Page, hook: HookInfo, place: Place): void {
  const { entry } = hook;
  page.field("name", entry.named && hook.name);
  page.field("about", "description" in entry && typeof entry.description === "string" && entry.description);
  page.field("state", statusText(hook.status));
  page.field("", hook.why && styled("yellow", sentence(hook.why)));
  page.field("type", hook.type);
  page.field("source", dotted([`${hook.dialect} ${hook.scope}`, entry.extension, aliasTag(summaryOf(hook))]));
  page.field("file", `${shortPath(entry.file, place)}:${entry.line}`);
  page.field("event", entry.vendorEvent);
  showDefinition(page, entry);
  page.field("status", "statusMessage" in entry && typeof entry.statusMessage === "string" && entry.statusMessage);
  page.field("id", `#${hook.index}, fingerprint ${shortFingerprint(hook.fingerprint)}`);
}

function tally(hooks: readonly HookInfo[]): Text[] {
  const held = hooks.filter(({ status }) => status !== "active").length;
  return [hooks.length > 0 && counted(hooks.length, "hook"), held > 0 && styled("yellow", `${held} not active`)];
}

function branchScreen({ title, hooks, matchers }: Branch, place: Place): Screen {
  if (hooks.length === 0) return { title, show: (page) => page.line("No hooks. To add one, edit a settings file.", 2) };
  if (matchers) {
    const choices = matchers.map((branch) => ({
      cells: [branch.title, ...tally(branch.hooks)],
      open: () => branchScreen(branch, place),
    }));
    return { title, columns: [{ shrinksTo: 10 }, {}, {}], choices };
  }
  const choices = hooks.map((hook) => ({
    cells: [hook.name, statusText(hook.status), dim(hook.type), dim(`${hook.dialect} ${hook.scope}`)],
    open: () => ({ title: hook.name, show: (page: Page) => showDetails(page, hook, place) }),
  }));
  return { title, columns: [{ shrinksTo: 10 }, {}, {}, {}], choices };
}

export function eventsScreen(events: readonly Branch[], place: Place): Screen {
  const choices = events.map((branch) => ({
    cells: [
      branch.hooks.length > 0 ? branch.title : dim(branch.title),
      ...tally(branch.hooks),
      dim(isEventName(branch.title) ? OCCASIONS[branch.title] : "Never fires here"),
    ],
    open: () => branchScreen(branch, place),
  }));
  return { title: "Hooks", columns: [{ shrinksTo: 12 }, {}, { shrinksTo: 6 }, { shrinksTo: 0 }], choices };
}
