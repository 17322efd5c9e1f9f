/** Lines and columns count from 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic extends Position {
  severity: "error" | "warning";
  code: string;
  /** What is wrong, then the fix. */
  message: string;
}
