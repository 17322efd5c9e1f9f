import { UsageError } from "../../core/errors.ts";
import { summaryOf } from "../summary.ts";
import { setDisabled } from "../trust.ts";
import { dim, styled } from "../view/spans.ts";
import { counted, sentence, statusText } from "../view/words.ts";
import type { Invocation, Report } from "./command.ts";
import { lastingSelector, optionsOf } from "./selection.ts";

function switchHooks({ hooks, args: [selector], flags }: Invocation, disabled: boolean): Report {
  if ((selector === undefined) === !flags.all) throw new UsageError("Name one hook, or give --all.");
  const after = setDisabled(optionsOf(hooks), lastingSelector(hooks, selector), disabled).map(summaryOf);
  const switched = after.filter(({ status }) => (status === "disabled") === disabled && status !== "skipped");
  return {
    data: { hooks: after },
    show(page) {
      const later = disabled && flags.all ? ", and any that are added later" : "";
      page.line(`${disabled ? "Disabled" : "Enabled"} ${counted(switched.length, "hook")} in this project${later}.`);
      page.table(
        [{ right: true }, { shrinksTo: 12 }, {}, {}],
        after.map(({ index, name, event, status, why }) => ({
          cells: [dim(`${index}`), name, dim(event), statusText(status)],
          notes: [!(disabled && status === "disabled") && why && styled("yellow", sentence(why))],
        })),
      );
    },
    // The hook that was named is still not as it was asked to be.
    failed: !flags.all && after.some(({ status }) => status !== "skipped" && (status === "disabled") !== disabled),
  };
}

export function enable(call: Invocation): Report {
  return switchHooks(call, false);
}

export function disable(call: Invocation): Report {
  return switchHooks(call, true);
}
