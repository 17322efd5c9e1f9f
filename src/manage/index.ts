// "hookrail/manage": what the commands do, as functions that return data.
export type { JournalEntry } from "../journal/format.ts";
export { type JournalPlace, readJournal } from "../journal/read.ts";
export { type Statistics, statisticsOf } from "../journal/statistics.ts";
export { browseHooks } from "./browser/index.ts";
export { type CaseResult, type CasesReport, runCases } from "./cases.ts";
export { type Case, type Expectation, readCases } from "./cases-file.ts";
export { type CheckReport, checkFile, checkHooks } from "./doctor/index.ts";
export { type DryRun, dryRun, type Execution } from "./dry-run.ts";
export { type LogQuery, type Logs, readLogs } from "./logs.ts";
export { type MockOptions, mockInput } from "./mock-input.ts";
export { type Panel, type PanelHook, readPanel } from "./panel.ts";
export { type HooksCommandOptions, runHooksCommand } from "./slash.ts";
export type { HookSummary } from "./summary.ts";
export type { Terminal } from "./terminal.ts";
export { type HookTest, type TestOptions, type Transcript, testHook } from "./test-hook.ts";
export * from "./trust.ts";
