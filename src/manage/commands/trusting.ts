import { staleInstalls } from "../stale-installs.ts";
import { summaryOf } from "../summary.ts";
import { confirm, render, terminalOf } from "../terminal.ts";
import { untrust as forget, trustFolder as grantFolder, pendingTrust, type TrustReport } from "../trust.ts";
import type { Page } from "../view/page.ts";
import { bold, styled } from "../view/spans.ts";
import { showPending } from "../view/trust.ts";
import { counted, fromHome } from "../view/words.ts";
import type { Invocation, Report } from "./command.ts";
import { lastingSelector, optionsOf } from "./selection.ts";

const DECLINED: Report = { data: { trusted: false }, show: (page) => page.line("Nothing was trusted."), failed: true };

/** Shows a person what is at stake and asks them. Undefined if nobody is asked. */
async function consent(call: Invocation, show: (page: Page) => void, question: string): Promise<boolean | undefined> {
  const terminal = call.flags.yes ? undefined : terminalOf(call);
  if (!terminal) return undefined;
  terminal.output.write(`${render(show, terminal, call.hooks.env)}\n\n`);
  return confirm(terminal, question, call.signal);
}

function itemsOf({ hooks, removed, options }: TrustReport): string[] {
  const items = [
    hooks.length > 0 && counted(hooks.length, "hook"),
    removed.length > 0 && `the removal of ${counted(removed.length, "hook")}`,
    options.length > 0 && `the options in ${counted(options.length, "file")}`,
  ];
  return items.filter((item) => item !== false);
}

/** Without the text of scripts, which is only for the diff. */
function dataOf({ hooks, removed, unchanged, ...rest }: TrustReport): object {
  return {
    trusted: true,
    ...rest,
    hooks: hooks.map(({ hook, record, previous }) => ({
      ...summaryOf({ ...hook, why: undefined }),
      status: undefined,
      changed: previous !== undefined,
      written: record.written,
      files: record.files.map(({ path }) => path),
    })),
    removed: removed.map(({ name, event, fingerprint }) => ({ name, event, fingerprint })),
    unchanged: unchanged.map(summaryOf),
  };
}

/** `trust-project`, which has no argument, and `trust`. */
export async function trust(call: Invocation): Promise<Report> {
  const { hooks } = call;
  const [selector] = call.args;
  const { grant, ...report } = pendingTrust(optionsOf(hooks), lastingSelector(hooks, selector));
  const folder = fromHome(report.projectDir, hooks.env);
  const withFolder = selector === undefined && !report.folderTrusted;
  const items = new Intl.ListFormat("en-GB").format([...(withFolder ? ["the folder"] : []), ...itemsOf(report)]);
  const review = (page: Page): void => {
    page.line([bold(folder), " asks for your trust. Its hooks would run with your rights."]);
    showPending(page, report, hooks);
  };
  const agreed = items === "" ? undefined : await consent(call, review, `Trust ${items}?`);
  if (agreed === false) return DECLINED;
  grant();
  // What was shown came from the files as they are now, which a running session may not have read yet.
  await hooks.reload();
  const optionsWait = hooks.inspect().diagnostics.some(({ code }) => code === "untrusted-options");
  const stale = staleInstalls(hooks);
  return {
    data: dataOf(report),
    show(page) {
      if (!agreed) showPending(page, report, hooks);
      page.line(
        items === "" ? `Nothing new to trust in ${folder}.` : [styled("green", `Trusted ${items}`), ` in ${folder}.`],
      );
      if (report.unchanged.length > 0)
        page.line(`Trusted before: ${report.unchanged.map(({ name }) => name).join(", ")}`);
      if (selector !== undefined && !report.folderTrusted) {
        page.line(styled("yellow", 'Nothing runs until the folder is trusted too. Run "hookrail trust-folder".'));
      }
      if (selector !== undefined && selector !== "options" && optionsWait) {
        page.line(styled("yellow", 'The project\'s options do not count yet. Run "hookrail trust options".'));
      }
      for (const message of stale) page.line(styled("yellow", message));
    },
  };
}

export async function trustFolder(call: Invocation): Promise<Report> {
  const folder = fromHome(call.hooks.projectDir, call.hooks.env);
  const terms = "Each of its hooks, and its options, must be trusted too before they count.";
  const agreed = await consent(
    call,
    (page) => page.line([bold(folder), " asks for your trust. ", terms]),
    "Trust the folder?",
  );
  if (agreed === false) return DECLINED;
  return {
    data: { trusted: true, ...grantFolder(optionsOf(call.hooks)) },
    show: (page) => page.line([styled("green", "Trusted the folder"), ` ${folder}.`, !agreed && ` ${terms}`]),
  };
}

export function untrust({ hooks, args: [selector] }: Invocation): Report {
  const data = forget(optionsOf(hooks), lastingSelector(hooks, selector));
  return {
    data,
    show(page) {
      if (selector === undefined)
        page.line(`No longer trusted: the folder ${fromHome(data.projectDir, hooks.env)} and its options`);
      else if (data.hooks.length === 0) page.line(`Nothing to forget: no trust is recorded for "${selector}".`);
      for (const name of data.hooks) page.line(["No longer trusted: ", bold(name)]);
    },
  };
}
