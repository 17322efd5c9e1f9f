import type { Diagnostic, Position } from "../core/diagnostic.ts";
import { excerpt } from "../core/text.ts";
import type { Dialect, Source } from "../dialects/dialect.ts";

/** One file while it is being read. */
export interface Reading {
  source: Source;
  dialect: Dialect;
  projectDir: string;
  entryCount: number;
  at(offset: number): Position;
  report(severity: Diagnostic["severity"], code: string, offset: number, message: string): void;
  /** An error that changes how hooks run without belonging to one. Every verdict repeats it. */
  alarm(code: string, offset: number, message: string): void;
}

export function shown(value: unknown): string {
  return excerpt(JSON.stringify(value) ?? "nothing", 60);
}
