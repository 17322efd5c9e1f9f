// The package's "hookrail/recipes" export. It is bundled, as a guard loads it on the way to a verdict.
export { type AuditLogOptions, auditLog } from "./hooks/audit-log.ts";
export { type DangerousCommandsOptions, dangerousCommands } from "./hooks/dangerous-commands.ts";
export { type FormatAfterEditOptions, formatAfterEdit } from "./hooks/format-after-edit.ts";
export { type ProtectedPathsOptions, protectedPaths } from "./hooks/protected-paths.ts";
export { type SecretMaskingOptions, secretMasking } from "./hooks/secret-masking.ts";
export { type TestGateOptions, testGate } from "./hooks/test-gate.ts";
