import type { CasesReport } from "../cases.ts";
import type { Page } from "./page.ts";
import { styled } from "./spans.ts";

export function showCases(page: Page, { cases, passed, failed }: CasesReport): void {
  for (const { name, problems } of cases) {
    page.line([problems.length === 0 ? styled("green", "pass  ") : styled("red", "FAIL  "), name]);
    for (const problem of problems) page.line(problem, 6);
  }
  page.gap();
  page.line(styled(failed === 0 ? "green" : "red", `${passed} passed, ${failed} failed`));
}
