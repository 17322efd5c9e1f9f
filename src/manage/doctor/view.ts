import { readTextFile } from "../../config/text-file.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { maskSecrets } from "../../core/secrets.ts";
import type { Page } from "../view/page.ts";
import { bold, dim, Phrase, type Style, styled } from "../view/spans.ts";
import { counted, type Place, sentence, shortFingerprint, shortPath, statusText } from "../view/words.ts";
import type { CheckReport } from "./index.ts";

/** How much of a long line is shown before and after the caret, in characters. */
const [BEFORE, AFTER]: readonly [number, number] = [30, 200];
/** Enough to hold any secret that reaches into what is shown. */
const MASKED_AROUND: number = 4096;

function linesOf(file: string): string[] {
  const text = readTextFile(file);
  return typeof text === "string" ? text.split(/\r\n?|\n/) : [];
}

function showSource(page: Page, { line, column }: Diagnostic, source: string, colour: Style): void {
  const at = column - 1;
  const head = [...maskSecrets(source.slice(Math.max(0, at - MASKED_AROUND), at)).trimStart()];
  const tail = [...maskSecrets(source.slice(at, at + MASKED_AROUND))];
  const before = head.length > BEFORE ? `…${head.slice(-BEFORE).join("")}` : head.join("");
  const after = tail.length > AFTER ? `${tail.slice(0, AFTER).join("")}…` : tail.join("");
  const number = String(line).padStart(4);
  page.short([dim(`${number} │ `), before, after]);
  page.short([dim(`${" ".repeat(number.length)} │ `), " ".repeat(new Phrase(before).width), styled(colour, "^")]);
}

function showDiagnostics(page: Page, diagnostics: readonly Diagnostic[], place: Place): void {
  const sources = new Map([...new Set(diagnostics.map(({ file }) => file))].map((file) => [file, linesOf(file)]));
  for (const diagnostic of diagnostics) {
    const { severity, code, message, file, line, column } = diagnostic;
    const colour = severity === "error" ? "red" : "yellow";
    page.gap();
    page.line([bold(`${shortPath(file, place)}:${line}:${column}`), "  ", styled(colour, severity), dim(`  ${code}`)]);
    page.line(message, 2);
    const source = sources.get(file)?.[line - 1];
    if (source?.trim()) showSource(page, diagnostic, source, colour);
  }
}

export function showCheck(page: Page, { hooks, diagnostics, files }: CheckReport, place: Place): void {
  page.table(
    [{ right: true }, { shrinksTo: 16 }, {}, {}, { shrinksTo: 8 }, {}],
    hooks.map(({ index, name, event, status, dialect, scope, fingerprint, why }) => ({
      cells: [
        dim(String(index)),
        maskSecrets(name),
        event,
        statusText(status),
        dim(`${dialect} ${scope}`),
        dim(shortFingerprint(fingerprint)),
      ],
      notes: [status !== "untrusted" && status !== "skipped" && why && dim(sentence(why))],
    })),
  );
  showDiagnostics(page, diagnostics, place);
  page.gap();
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const found = `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
  page.line(
    `${counted(hooks.length, "hook")} in ${counted(files.length, "file")}: ${diagnostics.length > 0 ? found : "no problems"}.`,
  );
  if (hooks.some(({ status }) => status === "untrusted"))
    page.line('An untrusted hook does not run. Review it with "hookrail trust-project".');
  if (files.length === 0) page.line('Start with "hookrail init".');
}
