import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import * as v from "valibot";
import type { HookEvent } from "../../../core/answer.ts";
import { expandGlob } from "../../../core/glob.ts";
import { expandHome } from "../../../core/home-path.ts";
import { asText } from "../../../core/json.ts";
import { isInside } from "../../../core/places.ts";
import { compilePathRule } from "../../../engine/conditions/path-rule.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { guessPaths } from "../../../lifecycle/guessed-paths.ts";
import { isAmong } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import type { Word } from "../../../shell/words.ts";
import { writtenPaths } from "../../../shell/writes.ts";
import { readFind } from "./find.ts";
import { openedPaths, staysInGit } from "./opened-paths.ts";
import { checkOptions, foldersOf, patternList, readShellCall } from "./shared.ts";

/** Patterns are written as in .gitignore. `~/` is the home folder, and `//` the root of the disk. */
export interface ProtectedPathsOptions {
  /** Neither read nor changed. */
  secret?: string[];
  readOnly?: string[];
  /** Paths that neither list applies to. */
  except?: string[];
}

interface Access {
  path: string;
  kind: "read" | "change" | "remove";
}

const OPTIONS: v.GenericSchema<unknown, Required<ProtectedPathsOptions>> = v.strictObject({
  secret: patternList,
  readOnly: patternList,
  except: patternList,
});
/** Arguments of the search and bulk-read tools, which hold patterns. */
const PATTERN_ARGUMENTS: readonly string[] = ["include", "include_pattern"];

function shellAccesses(commands: readonly SimpleCommand[], { cwd }: Folders): Access[] {
  const all = (words: Word[], kind: Access["kind"]): Access[] =>
    words
      .flatMap(({ text, glob }) => (glob ? [text, ...expandGlob(text, cwd)] : [text]))
      .map((path) => ({ path, kind }));
  return commands.flatMap((command) => {
    if (staysInGit(command)) return all(writtenPaths({ ...command, program: "" }), "change");
    // What `mv` takes is gone from its place, as what `rm` takes.
    const taken = command.program === "mv" ? command.words.slice(0, -1) : command.program === "rm" ? command.words : [];
    const search = command.program === "find" ? readFind(command) : undefined;
    return [
      ...all(search?.deletes ? search.names : [], "change"),
      ...all(writtenPaths({ ...command, program: "rm", words: taken, redirects: [] }), "remove"),
      ...all(writtenPaths(command), "change"),
      ...all(openedPaths(command, commands), "read"),
    ];
  });
}

function accessesOf(event: HookEvent<"BeforeTool">): { accesses: Access[]; folders: Folders } {
  const { tool_name, tool_input, mcp_context, cwd } = event;
  if (isAmong(tool_name, "run_shell_command monitor")) {
    const { commands, folders } = readShellCall(event);
    return { accesses: shellAccesses(commands, folders), folders };
  }
  const folders = foldersOf(cwd);
  const { paths, kind } = guessPaths(mcp_context?.tool_name ?? tool_name, tool_input);
  const base = resolve(folders.cwd, asText(tool_input.dir_path) ?? "");
  const matched = PATTERN_ARGUMENTS.flatMap((key) => tool_input[key])
    .filter((pattern) => typeof pattern === "string")
    .flatMap((pattern) => [pattern, ...expandGlob(pattern.replace(/^\*\*\//, ""), base)]);
  return { accesses: [...paths, ...matched].map((path) => ({ path, kind })), folders };
}

/** Whether the folder holds the place that the pattern names. A bare name is looked for in the project's root only. */
function holds(folder: string, pattern: string, { projectDir, home, cwd }: Folders): boolean {
  const place = resolve(projectDir, expandHome(pattern.replace(/^\//, ""), home));
  return isInside(resolve(cwd, folder), place) && (pattern.includes("/") || existsSync(place));
}

/** With `projectOnly`, a bare name such as `.git` does not fit in a scratch clone elsewhere. */
function compileList(
  patterns: readonly string[],
  projectOnly: boolean = false,
): (access: Access, folders: Folders) => string | undefined {
  const inProject = compilePathRule("./");
  const rules = patterns.map((pattern) => ({
    pattern,
    fits: compilePathRule(pattern),
    anywhere: !projectOnly || /\/./.test(pattern),
  }));
  return ({ path, kind }, folders) =>
    rules.find(
      ({ pattern, fits, anywhere }) =>
        (fits(path, folders) && (anywhere || inProject(path, folders))) ||
        (kind === "remove" && holds(path, pattern, folders)),
    )?.pattern;
}

/** Keeps the file tools, and the shell commands that name a path, away from some files. */
export function protectedPaths(options: ProtectedPathsOptions): HookHandlers {
  const lists = checkOptions("protectedPaths", OPTIONS, options);
  const [secret, readOnly, except] = [
    compileList(lists.secret),
    compileList(lists.readOnly, true),
    compileList(lists.except),
  ];
  return {
    BeforeTool(event) {
      const { accesses, folders } = accessesOf(event);
      for (const access of accesses) {
        const hidden = secret(access, folders);
        const pattern = hidden ?? (access.kind === "read" ? undefined : readOnly(access, folders));
        if (pattern === undefined || except({ ...access, kind: "read" }, folders)) continue;
        const path = relative(folders.projectDir, resolve(folders.cwd, access.path)) || ".";
        const rule = hidden ? "must not be read or changed" : "must not be changed";
        return { decision: "deny", reason: `${path} is protected: "${pattern}" ${rule}.` };
      }
    },
  };
}
