import { relative, resolve } from "node:path";
import * as v from "valibot";
import { isInside } from "../../../core/places.ts";
import { isFailedResponse } from "../../../core/tool-response.ts";
import { compilePathRule } from "../../../engine/conditions/path-rule.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { fileDigest, MISSING } from "../../../trust/file-digest.ts";
import { runCommand } from "./run-command.ts";
import { checkOptions, foldersOf } from "./shared.ts";

export interface FormatAfterEditOptions {
  /** For each pattern, a program and its arguments, to which the file's path is added. The first that fits runs. */
  formatters: Record<string, string[]>;
}

const OPTIONS: v.GenericSchema<unknown, FormatAfterEditOptions> = v.strictObject({
  formatters: v.record(v.string(), v.pipe(v.array(v.string()), v.nonEmpty())),
});

/** Formats each file of the project that the agent writes or edits. */
export function formatAfterEdit(options: FormatAfterEditOptions): HookHandlers {
  const { formatters } = checkOptions("formatAfterEdit", OPTIONS, options);
  const rules = Object.entries(formatters).map(([pattern, command]) => ({ fits: compilePathRule(pattern), command }));
  return {
    async AfterTool({ tool_name, tool_input: { file_path }, tool_response, cwd }, { signal }) {
      const edits = tool_name === "write_file" || tool_name === "replace";
      if (!edits || typeof file_path !== "string" || isFailedResponse(tool_response)) return;
      const folders = foldersOf(cwd);
      const path = resolve(folders.cwd, file_path);
      const command = rules.find(({ fits }) => fits(path, folders))?.command;
      if (!command || !isInside(folders.projectDir, path)) return;
      const before = fileDigest(path);
      if (before === MISSING) return;
      const { code, outputEnd } = await runCommand([...command, path], folders.projectDir, signal);
      const name = relative(folders.projectDir, path);
      if (code !== 0) return { context: `${command[0]} could not format ${name}:\n${outputEnd}` };
      if (fileDigest(path) !== before) return { context: `${name} was reformatted. Read it again before you edit it.` };
    },
  };
}
